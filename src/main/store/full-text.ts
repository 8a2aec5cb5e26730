import { normalise, wordsOf } from '../../shared/words.ts';
import { type EntryItem, fullTextOf } from '../history/items.ts';
import type { Sql } from './sql.ts';

/** About so many characters, up to a place where a word ends. */
const SLICE = /[^]{1,1000}[^ \n,。\p{UIdeo}]*/gu;
const SLICES_READ = 50;

/** The index keeps no copy of the text, so erasing an entry needs the same result again. */
function searchableText(item: EntryItem): string {
  return item.type === 'message' || (item.type === 'foreign' && item.author !== null) ? fullTextOf(item) : '';
}

export function addToIndex(sql: Sql, entry: number, item: EntryItem): void {
  const text = searchableText(item);
  if (text) sql.run('INSERT INTO entry_index (rowid, text) VALUES (?, ?)', entry, normalise(text));
}

/** Keeps the entry out of search results at once, and leaves its words to `eraseStale`. */
export function markStale(sql: Sql, conversation: string, entry: number, item: EntryItem): void {
  for (const text of searchableText(item).match(SLICE) ?? [])
    sql.run('INSERT INTO stale_text (conversation, entry, text) VALUES (?, ?, ?)', conversation, entry, text);
}

/**
 * Erases about so many words from the index, and returns whether any are left. Most of the cost falls due at the
 * commit, where no clock could stop it.
 */
export function eraseStale(sql: Sql, conversation: string, words: number): boolean {
  const slices = sql.all<{ id: number; entry: number; text: string }>(
    `SELECT id, entry, text FROM stale_text WHERE conversation = ? ORDER BY entry, id LIMIT ${SLICES_READ + 1}`,
    conversation,
  );
  for (const [index, { id, entry, text }] of slices.entries()) {
    if (words <= 0 || index === SLICES_READ) return true;
    const indexed = normalise(text);
    sql.run(`INSERT INTO entry_index (entry_index, rowid, text) VALUES ('delete', ?, ?)`, entry, indexed);
    // The index takes each deletion for that of a whole row, so an empty one keeps its count of rows right.
    if (slices[index + 1]?.entry === entry) sql.run(`INSERT INTO entry_index (rowid, text) VALUES (?, '')`, entry);
    sql.run('DELETE FROM stale_text WHERE id = ?', id);
    words -= wordsOf(text).length;
  }
  return false;
}
