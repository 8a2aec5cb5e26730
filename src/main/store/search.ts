import type { Term } from '../../shared/query.ts';
import type { MessageHit } from '../../shared/search.ts';
import { type EntryItem, fullTextOf } from '../history/items.ts';
import type { Sql } from './sql.ts';

export type FoundMessage = Omit<MessageHit, 'snippet'> & { text: string };

/** The plus keeps SQLite from asking the index about each id in turn. Hidden conversations are few, or none. */
const MATCH_LISTED = `SELECT rowid AS id FROM entry_index WHERE entry_index MATCH @match AND +rowid NOT IN (
    SELECT entry.id FROM conversation c CROSS JOIN segment ON conversation = c.id CROSS JOIN entry ON segment = segment.id
    WHERE state < 'listed' OR state > 'listed' UNION ALL SELECT entry FROM stale_text)
  ORDER BY bm25(entry_index), rowid DESC LIMIT @limit`;
/** The bounds spare it the matches from before the conversation's first entry and after its last. */
const MATCH_WITHIN = `SELECT entry.id FROM entry_index CROSS JOIN entry ON entry.id = entry_index.rowid
  WHERE entry_index MATCH @match AND status <> 'deleted' AND +segment IN (SELECT id FROM segment WHERE conversation = @conversation)
    AND entry_index.rowid >= (SELECT min(entry.id) FROM segment CROSS JOIN entry ON segment = segment.id AND depth = 0
      WHERE conversation = @conversation AND segment.parent IS NULL)
    AND entry_index.rowid <= (SELECT max((SELECT id FROM entry WHERE segment = segment.id ORDER BY depth DESC LIMIT 1))
      FROM segment WHERE conversation = @conversation)
  ORDER BY bm25(entry_index), entry.id DESC LIMIT @limit`;

/** The ids of the entries that hold every term, on any branch, best first and then newest first. */
export function matchEntries(
  sql: Sql,
  terms: readonly Term[],
  conversation: string | undefined,
  limit: number,
): number[] {
  // Words hold no quotes, so nothing typed is read as syntax.
  const match = terms.map(({ words, prefix }) => `"${words.join(' ')}"${prefix ? '*' : ''}`).join(' ');
  const source = conversation === undefined ? MATCH_LISTED : MATCH_WITHIN;
  return sql.all<{ id: number }>(source, { match, conversation, limit }).map(({ id }) => id);
}

export function readFoundMessage(sql: Sql, entry: number): FoundMessage {
  const { item, isOnBranch, ...row } = sql.get<Omit<FoundMessage, 'text'> & { item: string }>(
    `SELECT c.id AS conversation, entry.id AS entry, title, kind, entry.created_at AS createdAt, depth, item,
       EXISTS (SELECT 1 FROM span WHERE span.segment = entry.segment AND depth <= last_depth) AS isOnBranch
     FROM entry JOIN segment ON segment.id = segment JOIN conversation c ON c.id = conversation WHERE entry.id = ?`,
    entry,
  )!;
  return { ...row, isOnBranch: Boolean(isOnBranch), text: fullTextOf(JSON.parse(item) as EntryItem) };
}

/** Newest first. */
export function readTitles(sql: Sql): { id: string; title: string; updatedAt: number }[] {
  return sql.all(
    `SELECT id, title, updated_at AS updatedAt FROM conversation WHERE state = 'listed' ORDER BY updated_at DESC, id DESC`,
  );
}
