import { COMMANDS, type Command, type CommandId } from '../../shared/commands.ts';
import { COMMAND_IDS } from '../commands.ts';

export interface SlashCommand {
  id: CommandId;
  /** With its slash. */
  word: string;
  label: string;
}

const SLASH_COMMANDS = COMMAND_IDS.flatMap((id): SlashCommand[] => {
  const { slash, label }: Command = COMMANDS[id];
  return slash ? [{ id, word: `/${slash}`, label: label.replace('…', '') }] : [];
});

export function suggestionsFor(draft: string): SlashCommand[] {
  return draft ? SLASH_COMMANDS.filter(({ word }) => word.startsWith(draft)) : [];
}

/** Anything but a known command, such as a path, is a plain message. */
export function parseSlash(text: string): { id: CommandId; argument: string } | null {
  const typed = /^\/\S+/.exec(text)?.[0];
  const command = SLASH_COMMANDS.find(({ word }) => word === typed);
  return command ? { id: command.id, argument: text.slice(command.word.length).trim() } : null;
}
