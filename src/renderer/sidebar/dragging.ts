import { type ComponentProps, type DragEvent, useRef, useState } from 'react';
import type { ConversationRow, Shelf, SidebarRow } from '../../shared/sidebar.ts';
import { file, move } from '../conversations/actions.ts';
import { report } from '../ui/notices.ts';

/** A conversation goes to the shelf of whatever row it is dropped on. Returns that shelf meanwhile, and the list's handlers. */
export function useDragging(
  rowOf: (target: EventTarget) => SidebarRow | undefined,
): [target: Shelf | null, handlers: ComponentProps<'div'>] {
  const dragged = useRef<ConversationRow>(null);
  const [target, setTarget] = useState<Shelf | null>(null);

  function shelfUnder(event: DragEvent): Shelf | null {
    const shelf = rowOf(event.target)?.shelf;
    return shelf && event.dataTransfer.types.includes(TYPE) && shelf !== dragged.current?.shelf ? shelf : null;
  }

  function onDragOver(event: DragEvent): void {
    const shelf = shelfUnder(event);
    if (shelf) event.preventDefault();
    setTarget(shelf);
  }

  return [
    target,
    {
      onDragStart(event) {
        const row = rowOf(event.target);
        if (row?.kind !== 'conversation') return;
        dragged.current = row;
        event.dataTransfer.setData(TYPE, row.id);
        event.dataTransfer.effectAllowed = 'move';
      },
      onDragEnter: onDragOver,
      onDragOver,
      onDragLeave: (event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setTarget(null),
      onDrop(event) {
        const shelf = shelfUnder(event);
        setTarget(null);
        if (shelf) shelve(event.dataTransfer.getData(TYPE), dragged.current?.shelf, shelf).catch(report);
      },
    },
  ];
}

const TYPE = 'application/x-pleat-conversation';

function shelve(id: string, from: Shelf | undefined, to: Shelf): Promise<unknown> {
  if (to === 'starred') return file(id, { isStarred: true });
  if (to === 'recent') return from === 'starred' ? file(id, { isStarred: false }) : move(id, null);
  return to === 'archived' ? file(id, { isArchived: true }) : move(id, to.slice('project:'.length));
}
