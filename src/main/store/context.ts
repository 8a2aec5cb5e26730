import { type Context, buildContext } from '../history/context.ts';
import type { Entry, EntryHead } from '../history/entries.ts';
import type { Store } from './store.ts';

export interface ContextQuery {
  conversation: string;
  identity: string | null;
  /** The last depth to include. The default is the head's. */
  upTo?: number;
  now?: number;
}

function read<E extends EntryHead>(store: Store, query: ContextQuery, load: (first: number) => E[]): Context<E> {
  const checkpoint = store.checkpoints.deepest(query.conversation, query.identity);
  return buildContext({ ...query, checkpoint, entries: load((checkpoint?.depth ?? -1) + 1) });
}

/** The context with its items, to send. */
export function readContext(store: Store, query: ContextQuery): Context<Entry> {
  return read(store, query, (first) => store.entries.range(query.conversation, first, query.upTo));
}

/** The same context without the entries' items, to measure or to compare. */
export function readOutline(store: Store, query: ContextQuery): Context {
  return read(store, query, (first) => store.entries.heads(query.conversation, first, query.upTo));
}
