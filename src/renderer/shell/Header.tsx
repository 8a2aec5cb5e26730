import { PanelRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import { runCommand } from '../commands.ts';
import { usePanel } from '../context/panel.ts';
import { conversationItems } from '../conversations/actions.ts';
import { titleOf, useCurrent } from '../conversations/current.ts';
import { ConversationSpend } from '../models/Spend.tsx';
import { Whereabouts } from '../sidebar/Whereabouts.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { Switch } from '../ui/Switch.tsx';
import { itemOf } from './menu-items.ts';

const MENU: CommandId[] = ['compact', 'summarize', 'fresh', 'instructions', 'fork', 'export'];

export function Header(): ReactNode {
  const conversation = useCurrent((current) => current.conversation);
  const isPanelOpen = usePanel(({ isOpen }) => isOpen);
  const title = conversation && titleOf(conversation);

  useEffect(() => {
    document.title = title ? `${title} – Pleat` : 'Pleat';
  }, [title]);

  return (
    <header className="header" data-has-panel={isPanelOpen}>
      <Whereabouts />
      {title && <h1 dir="auto">{title}</h1>}
      {conversation && <ConversationSpend key={conversation.id} conversation={conversation.id} />}
      {conversation && (
        <Switch
          label={COMMANDS['toggle-transcript'].label}
          isOn={conversation.transcriptMode === 'expanded'}
          onToggle={() => runCommand('toggle-transcript')}
        />
      )}
      {conversation && (
        <IconButton
          icon={PanelRight}
          label={COMMANDS['toggle-panel'].label}
          aria-expanded={isPanelOpen}
          onClick={() => runCommand('toggle-panel')}
        />
      )}
      <MenuButton
        label="Conversation menu"
        items={() => [...MENU.map(itemOf), ...(conversation ? conversationItems(conversation) : [])]}
      />
    </header>
  );
}
