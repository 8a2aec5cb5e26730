import { COMMANDS, type Command, type CommandId } from '../../shared/commands.ts';
import { isDesktop } from '../engine.ts';

export const isMac = navigator.userAgent.includes('Macintosh');

/** In the order in which each platform writes them. */
const MODIFIERS: Record<string, string> = isMac
  ? { Ctrl: '⌃', Alt: '⌥', Shift: '⇧', CmdOrCtrl: '⌘' }
  : { CmdOrCtrl: 'Ctrl', Ctrl: 'Ctrl', Alt: 'Alt', Shift: 'Shift' };
const SIGNS: Record<string, string> = {
  Up: '↑',
  Down: '↓',
  Left: '←',
  Right: '→',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
  Escape: 'Esc',
  '-': '−',
};
const BRACKETS: Record<string, string> = { BracketLeft: '[', BracketRight: ']' };

/** The shortcut that works on this host. */
export function shortcutOf(id: CommandId): string | undefined {
  const { shortcut, webShortcut }: Command = COMMANDS[id];
  return isDesktop ? shortcut : (webShortcut ?? shortcut);
}

/** What is printed on the keys of a shortcut. */
export function keysOf(shortcut: string): string[] {
  const parts = shortcut.split('+');
  const key = parts.pop() ?? '';
  const modifiers = Object.entries(MODIFIERS).flatMap(([name, sign]) => (parts.includes(name) ? sign : []));
  return [...modifiers, SIGNS[key] ?? key];
}

/** "⇧⌘K" or "Ctrl+Shift+K". */
export function shortcutLabel(id: CommandId): string | undefined {
  const shortcut = shortcutOf(id);
  return shortcut && keysOf(shortcut).join(isMac ? '' : '+');
}

/** A browser does hand over the keys that it usually keeps when the page has a window to itself, so both count. */
export function matchesShortcut(event: KeyboardEvent, id: CommandId): boolean {
  const { shortcut, webShortcut }: Command = COMMANDS[id];
  return [shortcut, webShortcut].some((candidate) => candidate && isPressed(event, candidate));
}

function isPressed(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl').split('+');
  const key = parts.pop()?.toUpperCase() ?? '';
  // Some layouts need Shift to type the sign at all.
  const isShiftedSign = /^[/.,]$/.test(key) && event.shiftKey;
  return (
    event.metaKey === parts.includes('Cmd') &&
    event.ctrlKey === parts.includes('Ctrl') &&
    event.altKey === parts.includes('Alt') &&
    (event.shiftKey === parts.includes('Shift') || isShiftedSign) &&
    keyOf(event) === key &&
    (isMac || !event.getModifierState('AltGraph'))
  );
}

/** Option, and layouts such as Russian, type other letters. The key's place then stands in for it. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (code.startsWith('Key') && !/^[ -~]$/.test(key)) return code.slice(-1);
  return /^[{}]$/.test(key) ? (BRACKETS[code] ?? key) : key.replace('Arrow', '').toUpperCase();
}
