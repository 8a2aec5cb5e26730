import { PleatError } from '../../shared/errors.ts';
import type { PinRow } from '../../shared/inspector.ts';
import { pinMessage } from '../history/initial-context.ts';
import { fullTextOf } from '../history/items.ts';
import { countItem } from '../history/tokens.ts';
import type { Store } from '../store/store.ts';

const PREVIEW_LENGTH = 400;

export function listPins(store: Store, conversation: string): PinRow[] {
  return store.pins.list(conversation).map(({ id, entry, author, text }) => ({
    id,
    entry,
    author,
    text: author === 'note' ? text : text.slice(0, PREVIEW_LENGTH).toWellFormed(),
    tokens: countItem(pinMessage({ author, text })),
  }));
}

export function pinEntry(store: Store, conversation: string, id: number): void {
  const { depth } = store.branches.get(conversation, id);
  const [entry] = store.entries.range(conversation, depth, depth);
  if (entry?.kind !== 'user' && entry?.kind !== 'assistant')
    throw new PleatError('invalid-input', 'Only a message can be pinned.');
  if (entry.status === 'streaming') throw new PleatError('busy', 'Wait for the reply to end, then pin it.');
  const text = fullTextOf(entry.item);
  if (!text.trim()) throw new PleatError('invalid-input', 'That message has no text to pin.');
  store.pins.add(conversation, { entry: id, author: entry.kind, text });
}

/** Writes a new note, or rewrites the one with that id. */
export function saveNote(store: Store, conversation: string, note: string, id?: number): void {
  const text = note.toWellFormed();
  if (id === undefined) store.pins.add(conversation, { entry: null, author: 'note', text });
  else if (!store.pins.rewrite(conversation, id, text))
    throw new PleatError('not-found', 'That note is no longer pinned.');
}
