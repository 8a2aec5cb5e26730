import { PleatError } from '../../shared/errors.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import { textOf } from '../history/items.ts';
import { isNote, note, withoutOpening } from '../history/notes.ts';
import { countItems } from '../history/tokens.ts';
import type { Store } from '../store/store.ts';

/** Whose view of the conversation is changed: the checkpoint in use differs by account. */
export interface View {
  conversation: string;
  identity: string | null;
}

/** With an id, the user acted on what a window showed, which must still be so. */
function requireInUse(store: Store, { conversation, identity }: View, id: number | undefined): Checkpoint {
  const inUse = store.checkpoints.deepest(conversation, identity);
  if (id !== undefined && inUse?.id !== id) throw new PleatError('conflict', 'That checkpoint is no longer in use.');
  if (!inUse) throw new PleatError('not-found', 'There is no compaction to undo.');
  return inUse;
}

export function undo(store: Store, view: View, id?: number): void {
  store.write(() => store.checkpoints.setState(view.conversation, requireInUse(store, view, id).id, 'undone'));
}

/** Redoes the last undo. Outages also cause rejections, so a rejected checkpoint may be put back too. */
export function restore(store: Store, { conversation, identity }: View, id?: number): void {
  store.write(() => {
    const isRejected =
      id !== undefined &&
      store.checkpoints.ids(conversation).includes(id) &&
      store.checkpoints.get(id)?.state === 'rejected';
    const restorable = isRejected ? id : store.checkpoints.redoable(conversation, identity)?.id;
    if (id !== undefined && id !== restorable)
      throw new PleatError('conflict', 'That checkpoint is out of date, so it cannot be put back.');
    if (restorable === undefined) throw new PleatError('not-found', 'There is no compaction to redo.');
    store.checkpoints.setState(conversation, restorable, 'applied');
  });
}

/** A native checkpoint can echo an older summary, which is not its own. */
export function summaryOf({ strategy, items }: Checkpoint): string | null {
  const item = strategy === 'summary' && items.findLast((other) => isNote(other, 'summary'));
  return item ? withoutOpening(textOf(item)) : null;
}

/** The edit is a new checkpoint on the same anchor, so undoing it brings back the one before. */
export function editSummary(store: Store, view: View, id: number, text: string, now: number): void {
  store.write(() => {
    const original = requireInUse(store, view, id);
    const summary = summaryOf(original);
    if (summary === null) throw new PleatError('invalid-input', 'Only a text summary can be edited.');
    if (summary === text) return;
    const index = original.items.findLastIndex((item) => isNote(item, 'summary'));
    const items = original.items.with(index, note('summary', text.toWellFormed()));
    const scale = original.tokensAfter / countItems(original.items);
    const tokensAfter = Math.round(countItems(items) * scale);
    store.checkpoints.add(view.conversation, { ...original, items, tokensAfter, edits: id, createdAt: now });
  });
}
