import type { AttemptStatus, Reason, StrategyName, Trigger, TurnPhase } from '../../shared/compaction.ts';
import type { Sql } from './sql.ts';

export interface NewAttempt {
  trigger: Trigger;
  reason: Reason;
  phase: TurnPhase;
  strategy: StrategyName;
  model: string;
  identity: string;
  /** The checkpoint that opened the window in which it ran. */
  window: number | null;
  /** The whole context as it started. */
  tokensBefore: number;
  startedAt: number;
}

/** The local record of every try at compacting. The policy reads it too, so that its memory outlasts a restart. */
export class Attempts {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  start(conversation: string, attempt: NewAttempt): number {
    return this.#sql.insert(
      `INSERT INTO attempt (conversation, trigger, reason, phase, strategy, model, identity, window, tokens_before, started_at)
       VALUES (@conversation, @trigger, @reason, @phase, @strategy, @model, @identity, @window, @tokensBefore, @startedAt)`,
      { ...attempt, conversation },
    );
  }

  setResult(id: number, result: { checkpoint: number; freedTokens: number; retainedImages: number }): void {
    this.#sql.run(
      `UPDATE attempt SET checkpoint = @checkpoint, tokens_after = max(0, tokens_before - @freedTokens),
         retained_images = @retainedImages WHERE id = @id`,
      { ...result, id },
    );
  }

  finish(id: number, status: AttemptStatus, now: number, error: string | null): void {
    this.#sql.run(
      'UPDATE attempt SET status = ?, duration_ms = ? - started_at, error = ? WHERE id = ?',
      status,
      now,
      error,
      id,
    );
  }

  markApplied(conversation: string, checkpoint: number): void {
    this.#sql.run(
      `UPDATE attempt SET status = 'completed', error = NULL WHERE conversation = ? AND checkpoint = ?`,
      conversation,
      checkpoint,
    );
  }

  settleInterrupted(): void {
    this.#sql.run(`UPDATE attempt SET status = 'interrupted' WHERE status = 'running'`);
  }

  hasWorkedAhead(conversation: string, identity: string, window: number | null): boolean {
    return this.#inWindow(conversation, identity, window, `trigger = 'ahead' AND status != 'interrupted'`);
  }

  /** The user cancelled an automatic compaction in this window, or one that a turn waited for failed or was stopped by a hook. */
  wasGivenUp(conversation: string, identity: string, window: number | null): boolean {
    const condition = `(trigger != 'manual' AND status = 'cancelled' OR trigger = 'auto' AND status IN ('failed', 'interrupted') AND error IS NOT NULL)`;
    return this.#inWindow(conversation, identity, window, condition);
  }

  /** Whether the compaction that opened this window left the context at or above that size. */
  leftOver(conversation: string, window: number | null, tokens: number): boolean {
    const sql = 'SELECT 1 FROM attempt WHERE conversation = ? AND checkpoint = ? AND tokens_after >= ?';
    return !!this.#sql.value(sql, conversation, window, tokens);
  }

  #inWindow(conversation: string, identity: string, window: number | null, condition: string): boolean {
    const sql = `SELECT 1 FROM attempt WHERE conversation = ? AND window IS ? AND identity = ? AND ${condition}`;
    return !!this.#sql.value(sql, conversation, window, identity);
  }
}
