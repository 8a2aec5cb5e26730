import type { DraftFile } from '../../shared/attachments.ts';
import { PleatError } from '../../shared/errors.ts';
import type { AttachmentPart } from '../history/items.ts';
import type { Sql } from './sql.ts';

const FIELDS = `key, attachment AS id, scaled, tokens, warning,
  part ->> 'name' AS name, part ->> 'mime' AS mime, part ->> 'size' AS size`;

/** The files that wait in drafts. A null conversation is the one not started yet. */
export class DraftFiles {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  list(conversation: string | null): DraftFile[] {
    return this.#sql.all(
      `SELECT ${FIELDS} FROM draft_file WHERE conversation = ? AND NOT is_queued ORDER BY key`,
      conversation ?? '',
    );
  }

  /** Its bytes must be stored already. */
  add(conversation: string | null, part: AttachmentPart, tokens: number, warning: string | null): DraftFile {
    const key = this.#sql.insert(
      'INSERT INTO draft_file (conversation, attachment, scaled, tokens, warning, part) VALUES (?, ?, ?, ?, ?, ?)',
      conversation ?? '',
      part.id,
      part.scaled?.id ?? null,
      tokens,
      warning,
      JSON.stringify(part),
    );
    return this.#get(FIELDS, key);
  }

  /** The files as a message holds them. */
  parts(keys: number[]): { key: number; name: string; tokens: number; part: AttachmentPart }[] {
    return keys.map((key) => {
      const row = this.#get<{ tokens: number; part: string }>('tokens, part', key);
      const part = JSON.parse(row.part) as AttachmentPart;
      return { key, name: part.name, tokens: row.tokens, part };
    });
  }

  setQueued(key: number, isQueued: boolean): void {
    this.#sql.run('UPDATE draft_file SET is_queued = ? WHERE key = ?', Number(isQueued), key);
  }

  /** Its bytes go too, unless a message or another draft has them. */
  remove(key: number): void {
    this.#sql.run('DELETE FROM draft_file WHERE key = ?', key);
  }

  #get<Row>(fields: string, key: number): Row {
    const [row] = this.#sql.all<Row>(`SELECT ${fields} FROM draft_file WHERE key = ?`, key);
    if (!row) throw new PleatError('not-found', 'A file was sent or removed in another window. Check the message.');
    return row;
  }
}
