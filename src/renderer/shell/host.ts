import type { CommandMessage, MenuMessage } from '../../shared/bridge.ts';
import { COMMAND_IDS, isChecked, isEnabled, onCommandsChange, runCommand } from '../commands.ts';
import { isDesktop } from '../engine.ts';
import { matchesShortcut } from './shortcuts.ts';

/** On the desktop the native menu owns the shortcuts. In a browser the page does. */
export function followHost(): void {
  if (isDesktop) followNativeMenu();
  else addEventListener('keydown', runShortcut);
}

function followNativeMenu(): void {
  addEventListener('message', ({ source, data }: MessageEvent<CommandMessage | MenuMessage>) => {
    if (source === window && data.type === 'pleat:command') runCommand(data.command);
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
  const id = COMMAND_IDS.find((candidate) => matchesShortcut(event, candidate));
  if (!id) return;
  event.preventDefault();
  runCommand(id);
}
