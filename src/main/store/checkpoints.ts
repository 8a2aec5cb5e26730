import type { CheckpointRow } from '../../shared/transcript.ts';
import type { Checkpoint, CheckpointState } from '../history/checkpoints.ts';
import type { Item } from '../history/items.ts';
import type { Conversations } from './conversations.ts';
import type { Sql } from './sql.ts';

export type NewCheckpoint = Omit<Checkpoint, 'id' | 'depth' | 'messages'>;

const SUMMARY = `id, depth, strategy, messages, tokens_before AS tokensBefore, tokens_after AS tokensAfter,
  created_at AS createdAt`;
const WHOLE = `${SUMMARY}, anchor, previous, window_number AS windowNumber, identity,
  input_hash AS inputHash, state, model, items`;
const ON_BRANCH = `FROM checkpoint CROSS JOIN span ON span.segment = checkpoint.segment AND depth <= last_depth
  WHERE checkpoint.conversation = @conversation AND state = @state`;
/** An unknown identity, as when the account is gone, is shown everything and sent nothing. */
const USABLE = '(identity IS NULL OR @identity IS NULL OR identity = @identity)';
const DEEPEST = 'ORDER BY depth DESC, id DESC LIMIT 1';

type Stored = Omit<Checkpoint, 'items'> & { items: string };

function parse(row: Stored): Checkpoint {
  return { ...row, items: JSON.parse(row.items) as Item[] };
}

export class Checkpoints {
  readonly #sql: Sql;
  readonly #conversations: Conversations;

  constructor(sql: Sql, conversations: Conversations) {
    this.#sql = sql;
    this.#conversations = conversations;
  }

  add(conversation: string, checkpoint: NewCheckpoint): number {
    return this.#sql.write(() => {
      if (checkpoint.state === 'applied') this.#conversations.raiseRevision(conversation);
      return this.#sql.insert(
        `INSERT INTO checkpoint (conversation, anchor, segment, depth, previous, window_number, identity, input_hash,
           state, strategy, model, messages, tokens_before, tokens_after, created_at, items)
         SELECT @conversation, id, segment, depth, @previous, @windowNumber, @identity, @inputHash,
           @state, @strategy, @model, total_messages, @tokensBefore, @tokensAfter, @createdAt, @items FROM entry WHERE id = @anchor`,
        { ...checkpoint, conversation, items: JSON.stringify(checkpoint.items) },
      );
    });
  }

  /** Every change of state puts a checkpoint into use or takes it out, so the revision rises. */
  setState(conversation: string, id: number, state: CheckpointState): void {
    this.#sql.write(() => {
      this.#sql.run('UPDATE checkpoint SET state = ? WHERE id = ?', state, id);
      this.#conversations.raiseRevision(conversation);
    });
  }

  get(id: number): Checkpoint | undefined {
    const row = this.#sql.get<Stored>(`SELECT ${WHOLE} FROM checkpoint WHERE id = ?`, id);
    return row && parse(row);
  }

  /** The usable checkpoint in that state with the deepest anchor on the branch; the later of two. */
  deepest(conversation: string, identity: string | null, state: CheckpointState = 'applied'): Checkpoint | null {
    const row = this.#sql.get<Stored>(`SELECT ${WHOLE} ${ON_BRANCH} AND ${USABLE} ${DEEPEST}`, {
      conversation,
      identity,
      state,
    });
    return row ? parse(row) : null;
  }

  /** The same for the transcript, which has no need of the items. */
  deepestRow(conversation: string, identity: string | null): CheckpointRow | undefined {
    return this.#sql.get(`SELECT 'checkpoint' AS kind, ${SUMMARY} ${ON_BRANCH} AND ${USABLE} ${DEEPEST}`, {
      conversation,
      identity,
      state: 'applied',
    });
  }

  rows(conversation: string, first: number, last: number): CheckpointRow[] {
    return this.#sql.all(
      `SELECT 'checkpoint' AS kind, ${SUMMARY} ${ON_BRANCH} AND depth BETWEEN @first AND @last ORDER BY depth, id`,
      { conversation, first, last, state: 'applied' },
    );
  }

  /** Those of every branch that are or were in use, oldest first. */
  ids(conversation: string): number[] {
    return this.#sql
      .all<{ id: number }>(
        `SELECT id FROM checkpoint WHERE conversation = ? AND state NOT IN ('piece', 'prepared') ORDER BY id`,
        conversation,
      )
      .map((row) => row.id);
  }

  /** Forgets the results that were never applied. */
  dropUnapplied(conversation: string): void {
    this.#sql.run(`DELETE FROM checkpoint WHERE conversation = ? AND state IN ('piece', 'prepared')`, conversation);
  }
}
