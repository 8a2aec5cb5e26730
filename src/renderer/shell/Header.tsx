import { type ReactNode, useEffect } from 'react';
import { type CommandId, COMMANDS } from '../../shared/commands.ts';
import { isEnabled, runCommand } from '../commands.ts';
import { titleOf, useCurrent } from '../conversations/current.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { Switch } from '../ui/Switch.tsx';
import { shortcutLabel } from './shortcuts.ts';

const MENU: CommandId[] = ['compact', 'instructions', 'rename', 'delete'];

export function Header(): ReactNode {
  const conversation = useCurrent((current) => current.conversation);
  const title = conversation && titleOf(conversation);

  useEffect(() => {
    document.title = title ? `${title} – Pleat` : 'Pleat';
  }, [title]);

  return (
    <header className="header">
      {title && <h1 dir="auto">{title}</h1>}
      {conversation && (
        <Switch
          label={COMMANDS['toggle-transcript'].label}
          isOn={conversation.transcriptMode === 'expanded'}
          onToggle={() => runCommand('toggle-transcript')}
        />
      )}
      <MenuButton label="Conversation menu" items={() => MENU.map(itemOf)} />
    </header>
  );
}

function itemOf(id: CommandId): MenuItem {
  return { label: COMMANDS[id].label, hint: shortcutLabel(id), isDisabled: !isEnabled(id), run: () => runCommand(id) };
}
