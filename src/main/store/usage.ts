import type { Sql } from './sql.ts';

export interface UsageRecord {
  purpose: 'turn' | 'title' | 'compaction';
  identity: string;
  model: string;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In US dollars. Null on a plan, or when the price is unknown. */
  cost: number | null;
  createdAt: number;
  /** For a turn: its last entry, the checkpoint that it stood on, and our own count of the same tokens, if we have one. */
  entry?: number;
  checkpoint?: number;
  estimate?: number;
  /** For a compaction. */
  attempt?: number;
}

/** The server's count of a context beside ours. */
export interface Measurement {
  reported: number;
  estimate: number;
  entry: number;
  checkpoint: number | null;
  identity: string;
  model: string;
  inputTokens: number;
  createdAt: number;
}

export class UsageLog {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  record(conversation: string, usage: UsageRecord): void {
    this.#sql.run(
      `INSERT INTO usage (conversation, purpose, identity, model, input_tokens, cached_tokens, output_tokens, cost, entry,
         checkpoint, estimate, attempt, created_at)
       SELECT id, @purpose, @identity, @model, @inputTokens, @cachedTokens, @outputTokens, @cost, @entry,
         @checkpoint, @estimate, @attempt, @createdAt FROM conversation WHERE id = @conversation`,
      {
        ...usage,
        conversation,
        entry: usage.entry ?? null,
        checkpoint: usage.checkpoint ?? null,
        estimate: usage.estimate ?? null,
        attempt: usage.attempt ?? null,
      },
    );
  }

  lastMeasurement(conversation: string): Measurement | undefined {
    return this.#sql.get(
      `SELECT input_tokens + output_tokens AS reported, estimate, entry, checkpoint, identity, model,
         input_tokens AS inputTokens, created_at AS createdAt FROM usage
       WHERE conversation = ? AND purpose = 'turn' AND entry IS NOT NULL AND estimate IS NOT NULL ORDER BY id DESC LIMIT 1`,
      conversation,
    );
  }

  /** The server's count beside ours, for the newest turn or compaction, if this account made it. */
  lastComparison(
    conversation: string,
    identity: string | null,
  ): Pick<Measurement, 'reported' | 'estimate'> | undefined {
    return this.#sql.get(
      `SELECT input_tokens + output_tokens AS reported, estimate FROM usage WHERE identity = @identity AND id =
         (SELECT max(id) FROM (SELECT max(id) AS id FROM usage WHERE conversation = @conversation AND purpose = 'turn'
             AND estimate IS NOT NULL
           UNION ALL SELECT max(id) FROM usage WHERE conversation = @conversation AND purpose = 'compaction'))`,
      { conversation, identity },
    );
  }
}
