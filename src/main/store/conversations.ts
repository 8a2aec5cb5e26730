import type { Conversation, ConversationSummary } from '../../shared/conversations.ts';
import { PleatError, type Problem } from '../../shared/errors.ts';
import type { QueuedMessage } from '../../shared/turns.ts';
import { totalOf } from './branches.ts';
import type { Projects } from './projects.ts';
import type { Sql } from './sql.ts';

const COLUMNS = {
  title: 'title',
  updatedAt: 'updated_at',
  account: 'account',
  model: 'model',
  effort: 'effort',
  verbosity: 'verbosity',
  serviceTier: 'service_tier',
  instructions: 'instructions',
  transcriptMode: 'transcript_mode',
  recallsPastFresh: 'recalls_past_fresh',
  searchesWeb: 'searches_web',
  project: 'project',
  isStarred: 'is_starred',
  isArchived: 'is_archived',
  isUnread: 'is_unread',
  isReplying: 'is_replying',
  waitingFor: 'waiting_for',
  failure: 'failure',
  queue: 'queue',
} as const satisfies Record<Exclude<keyof Conversation, 'id'>, string>;

const FIELDS = Object.entries(COLUMNS)
  .map(([field, column]) => `${column} AS ${field}`)
  .join();

export type ConversationChanges = Partial<Omit<Conversation, 'id'>>;
type Flag = 'isReplying' | 'recallsPastFresh' | 'searchesWeb' | 'isStarred' | 'isArchived' | 'isUnread';
type Stored<T> = Omit<T, Flag | 'queue' | 'failure'> &
  Record<Flag, number> & {
    queue: string;
    failure: string | null;
  };

function toColumn(value: Conversation[keyof Conversation]): string | number | null {
  if (typeof value === 'boolean') return Number(value);
  return value && typeof value === 'object' ? JSON.stringify(value) : value;
}

export class Conversations {
  /** Changes that the disk has refused so far. Readers see them all the same. */
  readonly unsaved = new Map<string, ConversationChanges>();
  readonly #sql: Sql;
  readonly #projects: Projects;

  constructor(sql: Sql, projects: Projects) {
    this.#sql = sql;
    this.#projects = projects;
  }

  create(now: number, changes: ConversationChanges = {}): Conversation {
    const id = crypto.randomUUID();
    this.#sql.write(() => {
      this.#sql.run('INSERT INTO conversation (id, created_at, updated_at) VALUES (?, ?, ?)', id, now, now);
      this.update(id, changes);
    });
    return this.get(id);
  }

  find(id: string): Conversation | undefined {
    const row = this.#sql.get<Stored<Conversation>>(
      `SELECT id, ${FIELDS} FROM conversation WHERE id = ? AND state = 'listed'`,
      id,
    );
    if (!row) return undefined;
    return {
      ...row,
      isReplying: !!row.isReplying,
      isStarred: !!row.isStarred,
      isArchived: !!row.isArchived,
      isUnread: !!row.isUnread,
      recallsPastFresh: !!row.recallsPastFresh,
      queue: JSON.parse(row.queue) as QueuedMessage[],
      searchesWeb: !!row.searchesWeb,
      failure: row.failure ? (JSON.parse(row.failure) as Problem) : null,
      ...this.unsaved.get(id),
    };
  }

  get(id: string): Conversation {
    const conversation = this.find(id);
    if (!conversation) throw new PleatError('not-found', 'There is no such conversation. It may have been deleted.');
    return conversation;
  }

  /** Newest first. */
  list(limit: number): ConversationSummary[] {
    return this.#sql
      .all<Stored<ConversationSummary>>(
        `SELECT id, title, updated_at AS updatedAt, is_replying AS isReplying FROM conversation
         WHERE state = 'listed' ORDER BY updated_at DESC, id DESC LIMIT ?`,
        limit,
      )
      .map((row) => ({ ...row, isReplying: !!row.isReplying }));
  }

  /** All of them, newest first, with the number of messages on the current branch. */
  overview(): { id: string; title: string; messages: number }[] {
    return this.#sql.all(
      `SELECT c.id, title, coalesce(${totalOf('messages')}, 0) AS messages FROM conversation c LEFT JOIN entry ON entry.id = head
       WHERE state = 'listed' ORDER BY updated_at DESC, c.id DESC`,
    );
  }

  update(id: string, changes: ConversationChanges): void {
    const fields = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).filter((field) => changes[field] !== undefined);
    if (fields.length === 0) return;
    if (typeof changes.project === 'string') this.#projects.get(changes.project);
    const assignments = fields.map((field) => `${COLUMNS[field]} = ?`).join();
    const values = fields.map((field) => toColumn(changes[field] ?? null));
    this.#sql.run(`UPDATE conversation SET ${assignments} WHERE id = ?`, ...values, id);
  }

  /** True only the first time: a conversation is named once, by the model or by the user. */
  claimTitle(id: string): boolean {
    return this.#sql.run('UPDATE conversation SET needs_title = 0 WHERE id = ? AND needs_title', id) > 0;
  }

  revision(id: string): number | undefined {
    return this.#sql.value(`SELECT history_revision FROM conversation WHERE id = ? AND state = 'listed'`, id);
  }

  raiseRevision(id: string): void {
    this.#sql.run('UPDATE conversation SET history_revision = history_revision + 1 WHERE id = ?', id);
  }

  /** Reasoning up to this entry id is no longer sent. */
  reasoningFloor(id: string): number {
    return this.#sql.value('SELECT reasoning_floor FROM conversation WHERE id = ?', id) ?? 0;
  }

  setReasoningFloor(id: string, entry: number): void {
    this.#sql.run('UPDATE conversation SET reasoning_floor = max(reasoning_floor, ?) WHERE id = ?', entry, id);
  }

  replying(): string[] {
    return this.#sql.all<{ id: string }>('SELECT id FROM conversation WHERE is_replying').map((row) => row.id);
  }

  draft(id: string | null): string {
    return this.#sql.value('SELECT text FROM draft WHERE conversation = ?', id ?? '') ?? '';
  }

  saveDraft(id: string | null, text: string): void {
    if (!text) this.#sql.run('DELETE FROM draft WHERE conversation = ?', id ?? '');
    // What was typed just before a deletion arrives after it, and must come back with an undo.
    else if (id === null || this.#sql.value(`SELECT 1 FROM conversation WHERE id = ? AND state <> 'deleted'`, id))
      this.#sql.run('INSERT OR REPLACE INTO draft VALUES (?, ?)', id ?? '', text);
  }

  /** Hides it at once, and keeps all of it for an undo. */
  markDeleted(id: string): void {
    this.#sql.run(`UPDATE conversation SET state = 'undoable' WHERE id = ? AND state = 'listed'`, id);
  }

  undoDelete(id: string): void {
    if (!this.#sql.run(`UPDATE conversation SET state = 'listed' WHERE id = ? AND state = 'undoable'`, id))
      throw new PleatError('not-found', 'It is too late to undo that. A backup may still hold the conversation.');
  }

  /** Hands a deleted conversation, or all of them, to `purgeSome`, which takes the text out of the file. */
  lapseDeleted(id?: string): void {
    this.#sql.run(
      `UPDATE conversation SET state = 'deleted' WHERE state = 'undoable' AND id = coalesce(?, id)`,
      id ?? null,
    );
  }
}
