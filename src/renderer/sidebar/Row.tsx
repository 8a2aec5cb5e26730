import { Ellipsis, Folder, FolderOpen, FolderPlus, Plus, SquarePen } from 'lucide-react';
import { type ReactNode, memo, useState } from 'react';
import type { ConversationRow, SidebarRow } from '../../shared/sidebar.ts';
import { AWAITING_APPROVAL } from '../../shared/tools.ts';
import { openConversation, routeOf, titleOf } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { startInProject } from '../projects/projects.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { ROW_PX, useList } from './list.ts';
import { setProjectOpen } from './view.ts';

interface Props {
  row: SidebarRow;
  index: number;
  total: number;
  isCurrent: boolean;
  isTabStop: boolean;
  isDropTarget: boolean;
  hasMenuOpen: boolean;
  onMenu: (target: EventTarget) => void;
}

export const Row = memo(function Row(props: Props): ReactNode {
  const { row, index, isCurrent } = props;
  // Most rows are never pointed at, so they are spared the cost of buttons. The keyboard has the menu key.
  const [isPointedAt, setPointedAt] = useState(false);
  const tabIndex = props.isTabStop ? 0 : -1;
  const hasMenu = row.kind === 'conversation' || row.kind === 'project';
  return (
    <li
      className="sidebar-row"
      style={{ top: index * ROW_PX }}
      aria-posinset={index + 1}
      aria-setsize={props.total}
      data-index={index}
      data-nested={(row.kind === 'conversation' && row.shelf.startsWith('project:')) || undefined}
      data-drop={props.isDropTarget || undefined}
      data-menu={props.hasMenuOpen || undefined}
      draggable={row.kind === 'conversation'}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      {row.kind === 'heading' && <h2 className="sidebar-heading">{row.id}</h2>}
      {row.kind === 'projects' && <ProjectsHeading tabIndex={tabIndex} />}
      {row.kind === 'project' && (
        <button
          className="sidebar-item"
          tabIndex={tabIndex}
          aria-expanded={row.isOpen}
          onClick={() => setProjectOpen(row.id, !row.isOpen)}
        >
          {row.isOpen ? <FolderOpen size={15} /> : <Folder size={15} />}
          <span dir="auto">{row.name}</span>
          {!row.isOpen && row.count > 0 && <small aria-hidden>{row.count.toLocaleString('en')}</small>}
        </button>
      )}
      {row.kind === 'conversation' && <Link row={row} isCurrent={isCurrent} tabIndex={tabIndex} />}
      {isPointedAt && hasMenu && (
        <span className="sidebar-actions">
          {row.kind === 'project' && (
            <IconButton
              icon={SquarePen}
              label="Start a conversation here"
              tabIndex={-1}
              onClick={() => startInProject(row.id)}
            />
          )}
          <IconButton
            icon={Ellipsis}
            label="More"
            tabIndex={-1}
            aria-haspopup="menu"
            onClick={({ target }) => props.onMenu(target)}
          />
        </span>
      )}
    </li>
  );
});

function Link({ row, isCurrent, tabIndex }: { row: ConversationRow; isCurrent: boolean; tabIndex: number }): ReactNode {
  const mark = markOf(row, isCurrent);
  return (
    <>
      <a
        className="sidebar-item"
        href={routeOf(row.id)}
        tabIndex={tabIndex}
        aria-current={isCurrent ? 'page' : undefined}
        aria-describedby={mark && `mark-${row.id}`}
        draggable={false}
        onClick={(event) => {
          if (!event.ctrlKey && !event.metaKey && !event.shiftKey) openConversation(row.id);
        }}
      >
        <span dir="auto">{titleOf(row)}</span>
      </a>
      {mark && <span id={`mark-${row.id}`} className="sidebar-mark" role="img" aria-label={mark} />}
    </>
  );
}

function markOf(
  { isReplying, isUnread, hasFailed, waitingFor }: ConversationRow,
  isCurrent: boolean,
): string | undefined {
  if (isReplying) return waitingFor === AWAITING_APPROVAL ? 'Needs approval' : 'Replying';
  if (!isUnread || isCurrent) return undefined;
  return hasFailed ? 'Reply failed' : 'Unread';
}

function ProjectsHeading({ tabIndex }: { tabIndex: number }): ReactNode {
  const hasProjects = useList((page) => !!page?.projects.length);
  const button = { tabIndex, onClick: () => openDialog({ name: 'project', project: null }) };
  if (hasProjects) {
    return (
      <>
        <h2 className="sidebar-heading">Projects</h2>
        <IconButton className="sidebar-item" icon={Plus} label="New project" {...button} />
      </>
    );
  }
  return (
    <button className="sidebar-item" {...button}>
      <FolderPlus size={16} />
      New project
    </button>
  );
}
