import type { Cuts } from '../../shared/compaction.ts';
import type { CheckpointRow } from '../../shared/transcript.ts';
import type { Checkpoint, CheckpointState } from '../history/checkpoints.ts';
import type { Item } from '../history/items.ts';
import { totalOf } from './branches.ts';
import type { Conversations } from './conversations.ts';
import type { Sql } from './sql.ts';

export type NewCheckpoint = Omit<Checkpoint, 'id' | 'depth' | 'messages'>;

const SUMMARY = `id, depth, edits, state, strategy, messages, tokens_before AS tokensBefore, tokens_after AS tokensAfter, cuts,
  created_at AS createdAt`;
const WHOLE = `${SUMMARY}, anchor, previous, window_number AS windowNumber, identity, made_by AS madeBy,
  input_hash AS inputHash, model, is_mid_turn AS isMidTurn, text_offset AS textOffset, items`;
const ON_BRANCH = `FROM checkpoint CROSS JOIN span ON span.segment = checkpoint.segment AND depth <= last_depth
  WHERE checkpoint.conversation = @conversation`;
/** An unknown identity, as when the account is gone, is shown everything and sent nothing. */
const USABLE = '(identity IS NULL OR @identity IS NULL OR identity = @identity)';
const DEEPEST = `${ON_BRANCH} AND state = @state AND ${USABLE} ORDER BY depth DESC, id DESC LIMIT 1`;

type Stored = Omit<Checkpoint, 'items' | 'cuts' | 'isMidTurn'> & { items: string; cuts: string; isMidTurn: number };
type StoredRow = Omit<CheckpointRow, 'kind' | 'cuts'> & { cuts: string; isUsable?: number };

function parse(row: Stored): Checkpoint {
  return {
    ...row,
    isMidTurn: !!row.isMidTurn,
    cuts: JSON.parse(row.cuts) as Cuts,
    items: JSON.parse(row.items) as Item[],
  };
}

function parseRow({ isUsable = 1, ...row }: StoredRow): CheckpointRow {
  const state = row.state === 'applied' && !isUsable ? 'foreign' : row.state;
  return { ...row, kind: 'checkpoint', state, cuts: JSON.parse(row.cuts) as Cuts };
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
        `INSERT INTO checkpoint (conversation, anchor, segment, depth, previous, edits, window_number, identity, input_hash,
           made_by, is_mid_turn, text_offset, cuts, state, strategy, model, messages, tokens_before, tokens_after, created_at, items)
         SELECT @conversation, id, segment, depth, @previous, @edits, @windowNumber, @identity, @inputHash,
           @madeBy, @isMidTurn, @textOffset, @cuts, @state, @strategy, @model, ${totalOf('messages')}, @tokensBefore, @tokensAfter, @createdAt, @items FROM entry WHERE id = @anchor`,
        {
          ...checkpoint,
          conversation,
          edits: checkpoint.edits ?? null,
          isMidTurn: Number(checkpoint.isMidTurn),
          cuts: JSON.stringify(checkpoint.cuts),
          items: JSON.stringify(checkpoint.items),
        },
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
    const row = this.#sql.get<Stored>(`SELECT ${WHOLE} ${DEEPEST}`, {
      conversation,
      identity,
      state,
    });
    return row ? parse(row) : null;
  }

  /** The same for the transcript, which has no need of the items. */
  deepestRow(
    conversation: string,
    identity: string | null,
    state: 'applied' | 'rejected' = 'applied',
  ): CheckpointRow | undefined {
    const row = this.#sql.get<StoredRow>(`SELECT ${SUMMARY} ${DEEPEST}`, { conversation, identity, state });
    return row && parseRow(row);
  }

  /** The depth through which the model gets a checkpoint in place of the entries, or -1. */
  compactedDepth(conversation: string, identity: string | null): number {
    return this.deepestRow(conversation, identity)?.depth ?? -1;
  }

  /** Those on a stretch of the branch that are or were in use. */
  rows(conversation: string, first: number, last: number, identity: string | null = null): CheckpointRow[] {
    return this.#sql
      .all<StoredRow>(
        `SELECT ${SUMMARY}, ${USABLE} AS isUsable ${ON_BRANCH} AND state IN ('applied', 'rejected', 'undone')
         AND depth BETWEEN @first AND @last ORDER BY depth, id`,
        { conversation, identity, first, last },
      )
      .map(parseRow);
  }

  /**
   * The undone checkpoint that can be put back. None can that was made from another undone one, or that would displace
   * something made since: it would bring back what the user took away, or drop what they wrote.
   */
  redoable(conversation: string, identity: string | null): CheckpointRow | undefined {
    const { id = 0, depth = -1 } = this.deepestRow(conversation, identity) ?? {};
    const row = this.#sql.get<StoredRow>(
      `SELECT ${SUMMARY} ${ON_BRANCH} AND state = 'undone' AND ${USABLE} AND id > @id AND depth >= @depth
       AND NOT EXISTS (SELECT 1 FROM checkpoint basis
         WHERE basis.id = coalesce(checkpoint.edits, checkpoint.previous) AND basis.state = 'undone')
       ORDER BY id DESC LIMIT 1`,
      { conversation, identity, id, depth },
    );
    return row && parseRow(row);
  }

  /** Whether the user undid a checkpoint that closed this window. */
  wasUndone(conversation: string, window: number | null): boolean {
    return !!this.#sql.value(`SELECT 1 ${ON_BRANCH} AND state = 'undone' AND previous IS @window`, {
      conversation,
      window,
    });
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

  remove(id: number): void {
    this.#sql.run('DELETE FROM checkpoint WHERE id = ?', id);
  }

  /** Forgets the results in that state that the identity could use. Returns how many there were. */
  dropUnapplied(conversation: string, state: 'piece' | 'prepared', identity: string | null): number {
    const sql = `DELETE FROM checkpoint WHERE conversation = @conversation AND state = @state AND ${USABLE}`;
    return this.#sql.run(sql, { conversation, state, identity });
  }
}
