import type { CommandMessage, MenuMessage, QuoteMessage } from '../../shared/bridge.ts';
import { COMMAND_IDS, isChecked, isEnabled, onCommandsChange, runCommand } from '../commands.ts';
import { useCurrent } from '../conversations/current.ts';
import { closeDialog, useDialog } from '../dialogs.ts';
import { isDesktop } from '../engine.ts';
import { closePalette } from '../palette/palette.ts';
import { quoteSelection } from '../turns/actions.ts';
import { useLoadFailures } from '../ui/deferred.tsx';
import { report } from '../ui/notices.ts';
import { matchesShortcut } from './shortcuts.ts';

/** On the desktop the native menu owns the shortcuts. In a browser the page does. */
export function followHost(): void {
  if (isDesktop) followNativeMenu();
  else addEventListener('keydown', runShortcut);
  // A shortcut pressed in the palette leads elsewhere.
  useDialog.subscribe(closePalette);
  useCurrent.subscribe(({ id }, before) => id !== before.id && closePalette());
  // A dialog whose code did not load cannot be seen, and would stand in the way of other commands.
  useLoadFailures.subscribe(() => {
    closeDialog();
    closePalette();
  });
}

function followNativeMenu(): void {
  addEventListener('message', ({ source, data }: MessageEvent<CommandMessage | QuoteMessage | MenuMessage>) => {
    if (source !== window) return;
    if (data.type === 'pleat:command') runCommand(data.command);
    if (data.type === 'pleat:quote') quoteSelection().catch(report);
  });

  let posted = '';
  const postState = (): void => {
    const message: MenuMessage = {
      type: 'pleat:menu',
      disabled: COMMAND_IDS.filter((id) => !isEnabled(id)),
      checked: COMMAND_IDS.filter(isChecked),
    };
    const state = JSON.stringify(message);
    if (state !== posted) window.postMessage(message, '*');
    posted = state;
  };
  postState();
  onCommandsChange(postState);
}

function runShortcut(event: KeyboardEvent): void {
  const isTyping = /^.$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isTyping || event.defaultPrevented || event.isComposing) return;
  const id = COMMAND_IDS.find((candidate) => matchesShortcut(event, candidate));
  if (!id) return;
  event.preventDefault();
  runCommand(id);
}
