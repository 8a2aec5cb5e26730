import type { Entry } from '../history/entries.ts';
import type { EntryItem } from '../history/items.ts';
import { sourceOf } from './importing.ts';
import type { Sql } from './sql.ts';

export interface PortableEntry extends Pick<Entry, 'status' | 'model' | 'identity' | 'createdAt' | 'item'> {
  id: string;
  parent: string | null;
}

interface Origin {
  id: string;
  createdAt: number;
}

const OF_CONVERSATION = 'FROM segment CROSS JOIN entry ON entry.segment = segment.id WHERE conversation = ?';

/** Reads for an export, under names that outlast this database's row ids. */
export class Exporting {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  origin(conversation: string): Origin | undefined {
    return this.#sql.get(
      `SELECT coalesce(source_id, 'pleat:' || id) AS id, created_at AS createdAt FROM conversation WHERE id = ?`,
      conversation,
    );
  }

  nameOf(table: 'entry' | 'checkpoint', id: number | null): string | null {
    return this.#sql.value(`SELECT ${sourceOf(table)} FROM ${table} WHERE id = ?`, id) ?? null;
  }

  /** Those of every branch, in the order in which they were added. */
  *entries(conversation: string): Generator<PortableEntry> {
    for (const { id } of this.#sql.all<{ id: number }>(`SELECT entry.id ${OF_CONVERSATION} ORDER BY 1`, conversation)) {
      const row = this.#sql.get<Omit<PortableEntry, 'item'> & { item: string }>(
        `SELECT ${sourceOf('entry')} AS id, ${sourceOf('above')} AS parent, entry.model, entry.identity,
           iif(entry.status = 'streaming', 'stopped', entry.status) AS status, entry.created_at AS createdAt, entry.item
         FROM entry LEFT JOIN entry above ON above.id = entry.parent WHERE entry.id = ?`,
        id,
      );
      if (row) yield { ...row, item: JSON.parse(row.item) as EntryItem };
    }
  }

  attachments(conversation: string): { id: string; size: number }[] {
    return this.#sql.all(
      `SELECT id, size FROM attachment_use JOIN attachment ON id = attachment
       WHERE conversation = ? ORDER BY id`,
      conversation,
    );
  }
}
