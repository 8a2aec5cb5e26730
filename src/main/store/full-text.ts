import { normalise } from '../../shared/words.ts';
import { type EntryItem, fullTextOf } from '../history/items.ts';
import type { Sql } from './sql.ts';

/** The index keeps no copy of the text, so removing an entry needs the same result again. */
function indexedText(item: EntryItem): string {
  const isSearchable = item.type === 'message' || (item.type === 'foreign' && item.author !== null);
  return isSearchable ? normalise(fullTextOf(item)) : '';
}

export function addToIndex(sql: Sql, entry: number, item: EntryItem): void {
  const text = indexedText(item);
  if (text) sql.run('INSERT INTO entry_index (rowid, text) VALUES (?, ?)', entry, text);
}

export function removeFromIndex(sql: Sql, entry: number, item: EntryItem): void {
  const text = indexedText(item);
  if (text) sql.run(`INSERT INTO entry_index (entry_index, rowid, text) VALUES ('delete', ?, ?)`, entry, text);
}
