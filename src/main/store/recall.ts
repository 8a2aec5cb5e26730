import { PleatError } from '../../shared/errors.ts';
import type { Sql } from './sql.ts';
import type { Store } from './store.ts';

/** A stretch of a conversation's current branch, by depth, inclusive. */
export interface Stretch {
  conversation: string;
  first: number;
  last: number;
}

/** What ranking knows of an entry before it reads its text. */
export interface Spot {
  id: number;
  depth: number;
  /** How many messages there are from the root through it. */
  position: number;
  tokens: number;
  time: number;
}

const SPOT = 'entry.id, depth, total_messages AS position, tokens, created_at AS time';

/** The first depth that recall may read. */
export function recallFloor({ sql, conversations }: Store, conversation: string): number {
  if (conversations.find(conversation)?.recallsPastFresh) return 0;
  const fresh = sql.value<number | null>(
    `SELECT max(depth) FROM checkpoint CROSS JOIN span ON span.segment = checkpoint.segment AND depth <= last_depth
     WHERE checkpoint.conversation = ? AND state = 'applied' AND strategy = 'fresh'`,
    conversation,
  );
  return (fresh ?? -1) + 1;
}

/** What recall may read of the current branch: the part that a checkpoint stands for, and the rest. */
export function reachOf(
  store: Store,
  conversation: string,
  identity: string | null,
): Record<'folded' | 'live', Stretch> {
  const first = recallFloor(store, conversation);
  const anchor = store.checkpoints.compactedDepth(conversation, identity);
  return {
    folded: { conversation, first, last: anchor },
    live: { conversation, first: Math.max(first, anchor + 1), last: store.branches.head(conversation)?.depth ?? -1 },
  };
}

export function citedEntryId({ entries }: Store, conversation: string, number: number): number {
  const [entry] = entries.heads(conversation, number - 1, number - 1);
  if (!entry) throw new PleatError('not-found', 'This conversation has no such message.');
  if (entry.status === 'deleted') throw new PleatError('not-found', 'That message was deleted.');
  return entry.id;
}

/** The indexed words that begin so. */
export function wordsFrom(sql: Sql, prefix: string): string[] {
  sql.db.exec('CREATE VIRTUAL TABLE IF NOT EXISTS temp.entry_word USING fts5vocab (main, entry_index, row)');
  return sql
    .all<{ term: string }>('SELECT term FROM entry_word WHERE term >= ? AND term < ?', prefix, `${prefix}\uffff`)
    .map(({ term }) => term);
}

/** The entries between two ids, on any branch, that hold one of the phrases. One JSON value is far quicker than rows. */
export function entriesWith(sql: Sql, phrases: readonly string[], firstId: number, lastId: number): number[] {
  const ids = sql.value<string>(
    'SELECT json_group_array(rowid) FROM entry_index WHERE entry_index MATCH ? AND rowid BETWEEN ? AND ?',
    phrases.map((phrase) => `"${phrase.replaceAll('"', '""')}"`).join(' OR '),
    // FTS5 uses only bounds that are bound as integers.
    BigInt(firstId),
    BigInt(lastId),
  );
  return JSON.parse(ids ?? '[]') as number[];
}

/** Those of the entries that are in the stretch. A deleted one, which has no tokens, stays in the index for a while. */
export function spotsAmong(sql: Sql, stretch: Stretch, ids: readonly number[]): Spot[] {
  const rows = sql.value<string>(
    `SELECT json_group_array(json_array(entry.id, depth, total_messages, tokens, created_at))
     FROM json_each(@ids) CROSS JOIN entry INDEXED BY entry_place ON entry.id = value
     CROSS JOIN span ON span.segment = entry.segment
     WHERE conversation = @conversation AND depth BETWEEN @first AND min(last_depth, @last) AND tokens > 0`,
    { ...stretch, ids: JSON.stringify(ids) },
  );
  return (JSON.parse(rows ?? '[]') as [number, number, number, number, number][]).map(
    ([id, depth, position, tokens, time]) => ({ id, depth, position, tokens, time }),
  );
}

/** The messages at one end of a stretch, from that end inwards. */
export function spotsIn(sql: Sql, stretch: Stretch, limit: number, end: 'first' | 'last' = 'first'): Spot[] {
  const order = end === 'first' ? 'ASC' : 'DESC';
  return sql.all(
    `SELECT ${SPOT} FROM span CROSS JOIN entry
       ON entry.segment = span.segment AND depth BETWEEN max(first_depth, @first) AND min(last_depth, @last)
     WHERE conversation = @conversation AND last_depth >= @first AND first_depth <= @last
       AND kind IN ('user', 'assistant', 'foreign') AND tokens > 0 AND status != 'streaming'
     ORDER BY last_depth ${order}, depth ${order} LIMIT ${limit}`,
    stretch,
  );
}

/** The first depth in the stretch from which messages are no older than that. */
export function depthAtTime(sql: Sql, stretch: Stretch, time: number): number {
  let low = stretch.first;
  let high = stretch.last + 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((spotsIn(sql, { ...stretch, first: middle }, 1)[0]?.time ?? Infinity) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
