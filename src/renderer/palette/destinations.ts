import fuzzysort from 'fuzzysort';
import { ChevronRight, type LucideIcon, MessageSquare, Search, Settings } from 'lucide-react';
import { COMMANDS, type Command } from '../../shared/commands.ts';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { COMMAND_IDS, isChecked, isEnabled, runCommand } from '../commands.ts';
import { openConversation, titleOf, useCurrent } from '../conversations/current.ts';
import { type SettingsSection, openDialog } from '../dialogs.ts';
import { SECTIONS } from '../settings/SettingsDialog.tsx';
import { shortcutOf } from '../shell/shortcuts.ts';

/** A row of the palette. */
export interface Destination {
  icon: LucideIcon;
  label: string;
  /** Another name that finds it. */
  alias?: string;
  shortcut?: string;
  isChecked?: boolean;
  isDisabled?: boolean;
  go: () => void;
}

const RECENT_AT_FIRST = 4;
const MOST_MATCHES = 40;
/** Below this, the letters are scattered too widely for the match to be meant. */
const LEAST_SCORE = 0.25;

/** With no query: a few recent conversations, then every command. What cannot run now comes last either way. */
export function findDestinations(query: string, conversations: ConversationSummary[]): Destination[] {
  const recent = conversations.filter(({ id }) => id !== useCurrent.getState().id).map(toConversation);
  if (!query) {
    // Those that earned a shortcut are the ones most used.
    const everyday = commands().sort((a, b) => Number(!a.shortcut) - Number(!b.shortcut));
    return usableFirst([...recent.slice(0, RECENT_AT_FIRST), ...everyday, ...sections()]);
  }
  const matches = fuzzysort.go(query, [...commands(), ...sections(), ...recent], {
    keys: ['label', 'alias'],
    limit: MOST_MATCHES,
    threshold: LEAST_SCORE,
  });
  const search: Destination = {
    icon: Search,
    label: `Search all messages for “${query}”`,
    go: () => openDialog({ name: 'search', scope: 'all', query }),
  };
  return [...usableFirst(matches.map(({ obj }) => obj)), search];
}

function usableFirst(all: Destination[]): Destination[] {
  return all.toSorted((a, b) => Number(a.isDisabled ?? false) - Number(b.isDisabled ?? false));
}

function toConversation(conversation: ConversationSummary): Destination {
  return { icon: MessageSquare, label: titleOf(conversation), go: () => openConversation(conversation.id) };
}

function commands(): Destination[] {
  return COMMAND_IDS.filter((id) => id !== 'palette').map((id) => {
    const { label, slash }: Command = COMMANDS[id];
    return {
      icon: ChevronRight,
      label,
      alias: slash,
      shortcut: shortcutOf(id),
      isChecked: isChecked(id),
      isDisabled: !isEnabled(id),
      go: () => runCommand(id),
    };
  });
}

function sections(): Destination[] {
  return Object.entries(SECTIONS).map(([section, { label }]) => ({
    icon: Settings,
    label: `Settings: ${label}`,
    go: () => openDialog({ name: 'settings', section: section as SettingsSection }),
  }));
}
