import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useState } from 'react';
import type { SidebarRow } from '../../shared/sidebar.ts';
import { conversationItems, deleteConversation } from '../conversations/actions.ts';
import { useCurrent } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { projectItems } from '../projects/projects.ts';
import { deferred } from '../ui/deferred.tsx';
import type { MenuItem } from '../ui/Menu.tsx';
import { report } from '../ui/notices.ts';
import { useDragging } from './dragging.ts';
import { controlAt, rowIndexOf, useRowFocus } from './focus.ts';
import { ROW_PX, keyOf, scrolledTo, useList } from './list.ts';
import { scroller } from './moving.ts';
import { Row } from './Row.tsx';
import { setProjectOpen } from './view.ts';

const Menu = deferred(async () => (await import('../ui/Menu.tsx')).Menu);

export function Rows(): ReactNode {
  const page = useList();
  const currentId = useCurrent(({ id }) => id);
  const [menu, setMenu] = useState<{ key: string; anchor: HTMLElement; items: MenuItem[] } | null>(null);
  const focus = useRowFocus(page, currentId);
  const [dropShelf, dragHandlers] = useDragging(rowOf);

  useLayoutEffect(() => () => scrolledTo(0), []);
  useLayoutEffect(() => {
    if (page?.shift && scroller.current) scroller.current.scrollTop += page.shift * ROW_PX;
  }, [page]);

  const openMenu = useCallback((target: EventTarget) => {
    const row = rowOf(target);
    const anchor = controlAt(rowIndexOf(target) ?? -1);
    if (!anchor || (row?.kind !== 'conversation' && row?.kind !== 'project')) return;
    anchor.focus({ preventScroll: true });
    setMenu({ key: keyOf(row), anchor, items: row.kind === 'project' ? projectItems(row) : conversationItems(row) });
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target } = event;
    const row = rowOf(target);
    const isDelete = key === 'Delete' || (key === 'Backspace' && event.metaKey);
    if (key === 'ContextMenu' || (event.shiftKey && key === 'F10') || (event.altKey && key === 'Enter'))
      openMenu(target);
    else if (row?.kind === 'project' && /^Arrow(Left|Right)$/.test(key)) setProjectOpen(row.id, key === 'ArrowRight');
    else if (row?.kind === 'conversation' && key === 'F2') openDialog({ name: 'rename', conversation: row });
    // The focus moves on to the next row, which a held key must not delete too.
    else if (row?.kind === 'conversation' && isDelete && !event.repeat) deleteConversation(row).catch(report);
    else return focus.onKeyDown(event);
    event.preventDefault();
  }

  return (
    <>
      <div
        ref={scroller}
        className="sidebar-list"
        role="presentation"
        tabIndex={-1}
        onScroll={({ currentTarget }) => scrolledTo(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
        onFocus={focus.onFocus}
        onContextMenu={(event) => {
          event.preventDefault();
          openMenu(event.target);
        }}
        {...dragHandlers}
      >
        {page?.total === 0 && (
          <p>Nothing is archived. Archiving clears a conversation from the list, and search still finds it.</p>
        )}
        <ul style={{ height: (page?.total ?? 0) * ROW_PX }}>
          {page?.rows.map((row, offset) => (
            <Row
              key={keyOf(row)}
              row={row}
              index={page.from + offset}
              total={page.total}
              isCurrent={row.id === currentId}
              isTabStop={keyOf(row) === focus.tabStop}
              isDropTarget={dropShelf !== null && row.shelf === dropShelf}
              hasMenuOpen={keyOf(row) === menu?.key}
              onMenu={openMenu}
            />
          ))}
        </ul>
      </div>
      {menu && <Menu label="Actions" items={menu.items} anchor={menu.anchor} onClose={() => setMenu(null)} />}
    </>
  );
}

function rowOf(target: EventTarget): SidebarRow | undefined {
  const page = useList.getState();
  const index = rowIndexOf(target);
  return page && index !== undefined ? page.rows[index - page.from] : undefined;
}
