import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import { isEnabled, runCommand } from '../commands.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { shortcutLabel } from './shortcuts.ts';

export function itemOf(id: CommandId): MenuItem {
  return { label: COMMANDS[id].label, hint: shortcutLabel(id), isDisabled: !isEnabled(id), run: () => runCommand(id) };
}
