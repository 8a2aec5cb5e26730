import { COMMANDS, type Command, type CommandId } from '../../shared/commands.ts';
import { isEnabled, runCommand } from '../commands.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { shortcutLabel } from './shortcuts.ts';

export function itemOf(id: CommandId): MenuItem {
  const { label, startsGroup }: Command = COMMANDS[id];
  return { label, startsGroup, hint: shortcutLabel(id), isDisabled: !isEnabled(id), run: () => runCommand(id) };
}
