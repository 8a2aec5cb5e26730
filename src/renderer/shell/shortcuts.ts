import { type Command, type CommandId, COMMANDS } from '../../shared/commands.ts';

const isMac = navigator.userAgent.includes('Macintosh');

/** "⇧⌘K" or "Ctrl+Shift+K". */
export function shortcutLabel(id: CommandId): string | undefined {
  const { shortcut }: Command = COMMANDS[id];
  if (!isMac) return shortcut?.replace('CmdOrCtrl', 'Ctrl');
  return shortcut?.replace('CmdOrCtrl+Shift+', '⇧⌘').replace('CmdOrCtrl+', '⌘');
}

export function matchesShortcut(event: KeyboardEvent, id: CommandId): boolean {
  if (!(isMac ? event.metaKey : event.ctrlKey)) return false;
  const { shortcut }: Command = COMMANDS[id];
  const pressed = ['CmdOrCtrl', event.altKey && 'Alt', event.shiftKey && 'Shift', event.key.toUpperCase()];
  return shortcut === pressed.filter(Boolean).join('+');
}
