import { type EntryItem, fullTextOf } from '../history/items.ts';
import type { Sql } from './sql.ts';

const UNSPACED_SCRIPTS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/**
 * The tokenizer takes a run of Chinese for one word, so each character is set apart. The index keeps no copy of the
 * text: removing an entry needs the same result again, so a change here needs a migration that rebuilds the index.
 */
function indexedText(item: EntryItem): string {
  const isSearchable = item.type === 'message' || (item.type === 'foreign' && item.author !== null);
  return isSearchable ? fullTextOf(item).replace(UNSPACED_SCRIPTS, ' $& ') : '';
}

export function addToIndex(sql: Sql, entry: number, item: EntryItem): void {
  const text = indexedText(item);
  if (text) sql.run('INSERT INTO entry_index (rowid, text) VALUES (?, ?)', entry, text);
}

export function removeFromIndex(sql: Sql, entry: number, item: EntryItem): void {
  const text = indexedText(item);
  if (text) sql.run(`INSERT INTO entry_index (entry_index, rowid, text) VALUES ('delete', ?, ?)`, entry, text);
}
