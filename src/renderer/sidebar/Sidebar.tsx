import { Archive, ArrowLeft, PanelLeft, Search, Settings, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands.ts';
import { focusComposer } from '../composer/focus.ts';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Logo } from '../ui/Logo.tsx';
import { Rows } from './Rows.tsx';
import { toggleArchive, useView } from './view.ts';
import './sidebar.css';

export function Sidebar(): ReactNode {
  const isShown = useView((view) => view.isShown);
  const isArchive = useView((view) => view.isArchive);
  if (!isShown) return null;
  return (
    <nav className="sidebar" aria-label="Conversations">
      <div className="sidebar-brand">
        <Logo size={18} />
        Pleat
        <IconButton icon={PanelLeft} label="Hide sidebar" onClick={() => runCommand('toggle-sidebar')} />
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
      {isArchive && (
        <h2 className="sidebar-title">
          <Archive size={16} />
          Archived
        </h2>
      )}
      <Rows key={String(isArchive)} />
      <Button variant="ghost" onClick={toggleArchive}>
        {isArchive ? <ArrowLeft size={16} /> : <Archive size={16} />}
        {isArchive ? 'All conversations' : 'Archived'}
      </Button>
      <Button variant="ghost" onClick={() => runCommand('settings')}>
        <Settings size={16} />
        Settings
      </Button>
    </nav>
  );
}
