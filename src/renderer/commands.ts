import type { Theme } from '../shared/appearance.ts';
import { COMMANDS, type Command, type CommandId } from '../shared/commands.ts';
import type { Conversation } from '../shared/conversations.ts';
import { runningJob, useJobs } from './compaction/jobs.ts';
import { chooseFiles } from './composer/files.ts';
import { showTab, togglePanel, usePanel } from './context/panel.ts';
import { deleteConversation, toggleArchived, toggleStar, undoDelete, useDeletions } from './conversations/actions.ts';
import { changeCurrent, openNew, useCurrent } from './conversations/current.ts';
import { type SearchScope, openDialog, useDialog } from './dialogs.ts';
import { engine, isDesktop } from './engine.ts';
import { copyConversation } from './markdown/copying.ts';
import { goToPrompt } from './outline/prompts.ts';
import { togglePalette } from './palette/palette.ts';
import { useSettings } from './settings/settings.ts';
import { currentAppearance, setTheme, setZoom, stepZoom } from './shell/appearance.ts';
import { stepRegion } from './shell/regions.ts';
import { stepConversation } from './sidebar/moving.ts';
import { toggleArchive, toggleSidebar, useView } from './sidebar/view.ts';
import { backUp } from './transfer/backups.ts';
import { chooseImport } from './transfer/imports.ts';
import { fork } from './turns/actions.ts';
import { notify, report } from './ui/notices.ts';

interface Handler {
  /** The argument is the text typed after a slash command, or empty. */
  run: (argument: string) => unknown;
  usesArgument?: true;
  /** Why it cannot run now, or null when it can. */
  obstacle?: () => string | null;
  isChecked?: () => boolean;
}

const HANDLERS: Record<CommandId, Handler> = {
  'new-conversation': {
    run: () => openNew(null),
    obstacle: whileInDialog,
  },
  attach: { run: chooseFiles },
  'new-project': { run: () => openDialog({ name: 'project', project: null }), obstacle: whileInDialog },
  'next-conversation': { run: () => stepConversation(1), obstacle: whileInDialog },
  'previous-conversation': { run: () => stepConversation(-1), obstacle: whileInDialog },
  import: { run: () => chooseImport('files') },
  'import-folder': { run: () => chooseImport('folder') },
  export: { run: () => openDialog({ name: 'export' }) },
  'back-up': { run: backUp },
  restore: { run: () => openDialog({ name: 'restore' }) },
  settings: { run: () => openDialog({ name: 'settings', section: 'general' }) },
  compact: {
    ...inConversation(
      ({ id }, focus) => engine.compaction.start({ conversation: id, focus: focus || undefined }),
      whileCompacting,
    ),
    usesArgument: true,
  },
  summarize: inConversation((conversation) => openDialog({ name: 'summary', conversation }), whileCompacting),
  fresh: inConversation((conversation) => openDialog({ name: 'fresh', conversation }), whileCompacting),
  'undo-compaction': inConversation(async ({ id }) => {
    await engine.compaction.undo({ conversation: id });
    notify('The checkpoint is out of use.');
  }, whileCompacting),
  'redo-compaction': inConversation(async ({ id }) => {
    await engine.compaction.restore({ conversation: id });
    notify('The checkpoint is back in use.');
  }, whileCompacting),
  pin: { ...inConversation(({ id }, text) => (text ? pinNote(id, text) : showTab('Pins'))), usesArgument: true },
  'cancel-compaction': inConversation(
    ({ id }) => engine.compaction.cancel({ conversation: id }),
    ({ id }) => (runningJob(useJobs.getState(), id) ? null : 'No compaction is running here.'),
  ),
  stop: inConversation(
    ({ id }) => engine.chat.stop({ conversation: id }),
    ({ isReplying }) => (isReplying ? null : 'There is no reply to stop.'),
  ),
  retry: inConversation(
    ({ id }) => engine.chat.retry({ conversation: id }),
    ({ isReplying }) => (isReplying ? 'Wait for the reply, or stop it first.' : null),
  ),
  fork: inConversation(({ id }) => fork(id)),
  instructions: {
    usesArgument: true,
    run: (instructions) => (instructions ? setInstructions(instructions) : openDialog({ name: 'instructions' })),
  },
  rename: {
    ...inConversation((conversation, title) =>
      title ? changeCurrent({ title }) : openDialog({ name: 'rename', conversation }),
    ),
    usesArgument: true,
  },
  star: inConversation(toggleStar),
  move: inConversation((conversation) => openDialog({ name: 'move', conversation })),
  archive: inConversation(toggleArchived),
  delete: inConversation(deleteConversation, whileInDialog),
  'undo-delete': {
    run: () => undoDelete(),
    obstacle: () => (useDeletions.getState().length > 0 ? null : 'No conversation was deleted just now.'),
  },
  'toggle-sidebar': { run: toggleSidebar, isChecked: () => useView.getState().isShown },
  'toggle-archive': { run: toggleArchive, isChecked: () => useView.getState().isArchive },
  search: searching('all'),
  find: searching('conversation'),
  outline: inConversation(() => showTab('Outline')),
  'previous-prompt': inConversation(({ id }) => goToPrompt(id, 'previous')),
  'next-prompt': inConversation(({ id }) => goToPrompt(id, 'next')),
  'first-prompt': inConversation(({ id }) => goToPrompt(id, 'first')),
  'next-region': { run: () => stepRegion(1), obstacle: whileInDialog },
  'previous-region': { run: () => stepRegion(-1), obstacle: whileInDialog },
  'copy-conversation': inConversation(({ id }) => copyConversation(id)),
  'toggle-transcript': {
    ...inConversation(() => changeCurrent({ transcriptMode: isExpanded() ? 'placeholder' : 'expanded' })),
    isChecked: isExpanded,
  },
  'toggle-panel': { ...inConversation(togglePanel), isChecked: () => usePanel.getState().isOpen },
  palette: { run: togglePalette, obstacle: whileInDialog },
  'theme-system': choosingTheme('system'),
  'theme-light': choosingTheme('light'),
  'theme-dark': choosingTheme('dark'),
  'zoom-in': { run: () => stepZoom('in') },
  'zoom-out': { run: () => stepZoom('out') },
  'zoom-reset': { run: () => setZoom(100) },
  shortcuts: {
    run: () => openDialog({ name: 'shortcuts' }),
    obstacle: () => ((useDialog.getState()?.name ?? 'shortcuts') === 'shortcuts' ? null : 'Close the dialog first.'),
  },
};

/** Those that this host has, in the table's order. */
export const COMMAND_IDS = (Object.entries(COMMANDS) as [CommandId, Command][])
  .filter(([, { isDesktopOnly }]) => isDesktop || !isDesktopOnly)
  .map(([id]) => id);

/** Runs a command on the open conversation. What stops it is shown to the user. */
export function runCommand(id: CommandId): void {
  void tryCommand(id, '');
}

/** Like `runCommand`, but tells whether the command ran. */
export async function tryCommand(id: CommandId, argument: string): Promise<boolean> {
  const obstacle = HANDLERS[id].obstacle?.();
  try {
    if (obstacle) notify(obstacle);
    else await HANDLERS[id].run(argument);
    return !obstacle;
  } catch (error) {
    report(error);
    return false;
  }
}

export function usesArgument(id: CommandId): boolean {
  return HANDLERS[id].usesArgument ?? false;
}

export function isEnabled(id: CommandId): boolean {
  return !HANDLERS[id].obstacle?.();
}

export function isChecked(id: CommandId): boolean {
  return HANDLERS[id].isChecked?.() ?? false;
}

/** Calls the listener whenever `isEnabled` or `isChecked` may have a new answer. */
export function onCommandsChange(listener: () => void): () => void {
  const subscriptions = [useCurrent, useJobs, useDialog, useSettings, usePanel, useView, useDeletions].map((store) =>
    store.subscribe(listener),
  );
  return () => subscriptions.forEach((unsubscribe) => unsubscribe());
}

function inConversation(
  run: (conversation: Conversation, argument: string) => unknown,
  obstacle?: (conversation: Conversation) => string | null,
): Handler {
  return {
    run: (argument) => {
      const { conversation } = useCurrent.getState();
      return conversation && run(conversation, argument);
    },
    obstacle: () => {
      const { conversation } = useCurrent.getState();
      return conversation ? (obstacle?.(conversation) ?? null) : 'This conversation is empty. Send a message first.';
    },
  };
}

function whileInDialog(): string | null {
  return useDialog.getState() && 'Close the dialog first.';
}

/** A job that is only working ahead gives way. */
function whileCompacting({ id }: Conversation): string | null {
  const job = runningJob(useJobs.getState(), id);
  return job && job.trigger !== 'ahead' ? 'This conversation is already being compacted.' : null;
}

function searching(scope: SearchScope): Handler {
  return {
    usesArgument: true,
    run: (query) => openDialog({ name: 'search', scope, query }),
    obstacle: () => ((useDialog.getState()?.name ?? 'search') === 'search' ? null : 'Close the dialog first.'),
  };
}

function choosingTheme(theme: Theme): Handler {
  return { run: () => setTheme(theme), isChecked: () => currentAppearance().theme === theme };
}

function isExpanded(): boolean {
  return useCurrent.getState().conversation?.transcriptMode === 'expanded';
}

async function pinNote(conversation: string, text: string): Promise<void> {
  await engine.pins.saveNote({ conversation, text });
  notify('Note pinned.');
}

async function setInstructions(instructions: string): Promise<void> {
  await changeCurrent({ instructions });
  notify('Instructions set for this conversation.');
}
