import { Search, Settings, SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { runCommand } from '../commands.ts';
import { focusComposer } from '../composer/focus.ts';
import { useCurrent } from '../conversations/current.ts';
import { Button } from '../ui/Button.tsx';
import { Logo } from '../ui/Logo.tsx';
import { ConversationLink } from './ConversationLink.tsx';
import { loadPage, useList } from './list.ts';
import './sidebar.css';
import type { ConversationSummary } from '../../shared/conversations.ts';

export function Sidebar(): ReactNode {
  const { conversations, hasMore } = useList();
  const currentId = useCurrent(({ id }) => id);
  return (
    <nav className="sidebar" aria-label="Conversations">
      <div className="sidebar-brand">
        <Logo size={18} />
        Pleat
      </div>
      <Button
        variant="ghost"
        onClick={() => {
          runCommand('new-conversation');
          focusComposer();
        }}
      >
        <SquarePen size={16} />
        New conversation
      </Button>
      <Button variant="ghost" onClick={() => runCommand('search')}>
        <Search size={16} />
        Search
      </Button>
      <ul className="sidebar-list">
        {conversations?.map((conversation) => (
          <ConversationLink
            key={conversation.id}
            conversation={conversation}
            isCurrent={conversation.id === currentId}
          />
        ))}
        {hasMore && <NextPage after={conversations?.at(-1)} />}
      </ul>
      <Button variant="ghost" onClick={() => runCommand('settings')}>
        <Settings size={16} />
        Settings
      </Button>
    </nav>
  );
}

/** Loads more as the end of the list comes near. */
function NextPage({ after }: { after: ConversationSummary | undefined }): ReactNode {
  const ref = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const end = ref.current;
    if (!end) return undefined;
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && loadPage(after), {
      root: end.parentElement,
      rootMargin: '300px',
    });
    observer.observe(end);
    return () => observer.disconnect();
  }, [after]);
  return <li ref={ref} aria-hidden />;
}
