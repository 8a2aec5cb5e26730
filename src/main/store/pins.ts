import type { Pin } from '../history/initial-context.ts';
import type { Sql } from './sql.ts';

/** A conversation's pins hold on all its branches. They are not history, and leave its revision alone. */
export class Pins {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Oldest first. */
  list(conversation: string): Pin[] {
    return this.#sql.all(
      'SELECT id, entry, author, text, after FROM pin WHERE conversation = ? ORDER BY id',
      conversation,
    );
  }

  /** The ids of the pins, by their messages' ids. */
  byEntry(conversation: string): Map<number | null, number> {
    const sql = 'SELECT id, entry FROM pin WHERE conversation = ?';
    return new Map(this.#sql.all<Pick<Pin, 'id' | 'entry'>>(sql, conversation).map(({ id, entry }) => [entry, id]));
  }

  /** Pinning a message twice pins it once, and so does writing the same note twice. */
  add(conversation: string, pin: Pick<Pin, 'entry' | 'author' | 'text'> & { after?: number }): void {
    this.#sql.run(
      `INSERT OR IGNORE INTO pin (conversation, entry, author, text, after)
       SELECT id, @entry, @author, @text, coalesce(@after, head, 0) FROM conversation WHERE id = @conversation
         AND NOT EXISTS (SELECT 1 FROM pin WHERE conversation = @conversation AND @entry IS NULL AND text = @text)`,
      { ...pin, conversation, after: pin.after ?? null },
    );
  }

  /** Returns whether there is such a note. */
  rewrite(conversation: string, id: number, text: string): boolean {
    const sql = `UPDATE pin SET text = ? WHERE conversation = ? AND id = ? AND author = 'note'`;
    return this.#sql.run(sql, text, conversation, id) > 0;
  }

  remove(conversation: string, id: number): void {
    this.#sql.run('DELETE FROM pin WHERE conversation = ? AND id = ?', conversation, id);
  }
}
