import { memo, type ReactNode, useState } from 'react';
import { COMMANDS } from '../../shared/commands.ts';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { openConversation, routeOf, titleOf } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { MenuButton } from '../ui/MenuButton.tsx';

interface Props {
  conversation: ConversationSummary;
  isCurrent: boolean;
}

const ACTIONS = ['rename', 'delete'] as const;

export const ConversationLink = memo(function ConversationLink({ conversation, isCurrent }: Props): ReactNode {
  // Most rows are never pointed at, so they are spared the cost of a menu button.
  const [hasMenu, setHasMenu] = useState(false);
  return (
    <li className="sidebar-row" onPointerEnter={() => setHasMenu(true)} onFocus={() => setHasMenu(true)}>
      <a
        href={routeOf(conversation.id)}
        aria-current={isCurrent ? 'page' : undefined}
        dir="auto"
        draggable={false}
        onClick={(event) => {
          if (!event.ctrlKey && !event.metaKey && !event.shiftKey) openConversation(conversation.id);
        }}
      >
        {titleOf(conversation)}
      </a>
      {conversation.isReplying && <span className="sidebar-replying" role="img" aria-label="Replying" />}
      {hasMenu && (
        <MenuButton
          label="Rename or delete"
          items={() =>
            ACTIONS.map((name) => ({ label: COMMANDS[name].label, run: () => openDialog({ name, conversation }) }))
          }
        />
      )}
    </li>
  );
});
