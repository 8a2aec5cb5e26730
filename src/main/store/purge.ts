import type { EntryItem } from '../history/items.ts';
import { eraseStale, markStale } from './full-text.ts';
import type { Sql } from './sql.ts';

const BATCH_ENTRIES = 50;
const BATCH_CHARACTERS = 50_000;
const BATCH_WORDS = 400;
/** Tables that grow with a conversation, and how many of their rows make a batch. */
const BATCH_ROWS = { checkpoint: 5, usage: 1000, segment: 500 };

const LOOSE = 'SELECT id FROM loose_attachment WHERE NOT is_arriving LIMIT 1';
const DELETED = `SELECT id FROM conversation WHERE state = 'deleted' LIMIT 1`;

/** Whether `purgeSome` has work to do. */
export function isPurgeOwed(sql: Sql): boolean {
  return sql.isLogOwed || !!(sql.value(LOOSE) ?? sql.value(DELETED));
}

function erasePart(sql: Sql): void {
  const part = `SELECT rowid FROM attachment_part WHERE attachment = (${LOOSE}) LIMIT 1`;
  if (!sql.run(`DELETE FROM attachment_part WHERE rowid = (${part})`))
    sql.run(`DELETE FROM loose_attachment WHERE id = (${LOOSE})`);
  sql.isLogOwed = true;
}

/** Removes a batch of what was deleted, small enough not to stall anything. Returns whether there may be more. */
export function purgeSome(sql: Sql): boolean {
  if (sql.value(LOOSE)) {
    sql.write(() => erasePart(sql));
    return true;
  }
  const conversation = sql.value<string>(DELETED);
  if (conversation === undefined) {
    if (sql.isLogOwed) sql.clearLog();
    return false;
  }
  const isGone = sql.write(() => {
    if (eraseStale(sql, conversation, BATCH_WORDS)) return false;
    const entries = sql.all<{ id: number; status: string; item: string }>(
      `SELECT entry.id, status, item FROM segment CROSS JOIN entry ON entry.segment = segment.id
       WHERE conversation = ? LIMIT ${BATCH_ENTRIES}`,
      conversation,
    );
    let characters = 0;
    for (const { id, status, item } of entries) {
      if (status !== 'streaming') markStale(sql, conversation, id, JSON.parse(item) as EntryItem);
      sql.run('DELETE FROM entry WHERE id = ?', id);
      if ((characters += item.length) > BATCH_CHARACTERS) return false;
    }
    if (entries.length > 0) return false;
    for (const [table, rows] of Object.entries(BATCH_ROWS)) {
      const batch = `SELECT id FROM ${table} WHERE conversation = ? LIMIT ${rows}`;
      if (sql.run(`DELETE FROM ${table} WHERE id IN (${batch})`, conversation) === rows) return false;
    }
    const attachment = sql.value<string>(
      'DELETE FROM attachment_use WHERE conversation = @conversation AND attachment = (SELECT attachment FROM attachment_use WHERE conversation = @conversation) RETURNING attachment',
      { conversation },
    );
    if (attachment !== undefined) {
      sql.run(
        'DELETE FROM attachment WHERE id = ? AND NOT EXISTS (SELECT 1 FROM attachment_use WHERE attachment = id)',
        attachment,
      );
      return false;
    }
    sql.run('DELETE FROM draft_file WHERE conversation = ?', conversation);
    sql.run('DELETE FROM draft WHERE conversation = ?', conversation);
    sql.run('DELETE FROM conversation WHERE id = ?', conversation);
    return true;
  });
  if (isGone) sql.clearLog();
  return true;
}
