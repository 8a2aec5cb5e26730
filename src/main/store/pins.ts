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

  /** Pinning a message twice pins it once. */
  add(conversation: string, pin: Pick<Pin, 'entry' | 'author' | 'text'>): void {
    this.#sql.run(
      `INSERT OR IGNORE INTO pin (conversation, entry, author, text, after)
       SELECT id, @entry, @author, @text, coalesce(head, 0) FROM conversation WHERE id = @conversation`,
      { ...pin, conversation },
    );
  }

  remove(conversation: string, id: number): void {
    this.#sql.run('DELETE FROM pin WHERE conversation = ? AND id = ?', conversation, id);
  }
}
