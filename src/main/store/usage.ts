import type { UsageTotal } from '../../shared/analytics.ts';
import type { Spend } from '../../shared/models.ts';
import { addToChart } from './chart.ts';
import type { Sql } from './sql.ts';

/** Rows of usage as a Spend. */
const SUMS = `count(*) AS requests, sum(input_tokens) AS inputTokens, sum(cached_tokens) AS cachedTokens,
  sum(output_tokens) AS outputTokens, sum(cost) AS cost, count(*) - count(cost) AS unpricedRequests`;

/** Rows of spend as one. */
const TOTALS = `sum(requests) AS requests, sum(input_tokens) AS inputTokens, sum(cached_tokens) AS cachedTokens,
  sum(output_tokens) AS outputTokens, sum(cost) AS cost, sum(unpriced_requests) AS unpricedRequests`;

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
  /** The same for each of a turn's tool rounds: the first one's `entry`. */
  turn?: number;
  /** For a turn: a hash of what its request held besides history. */
  preamble?: string;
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
  preamble: string | null;
  inputTokens: number;
  createdAt: number;
}

export class UsageLog {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  record(conversation: string, usage: UsageRecord): void {
    this.#sql.write(() => {
      if (!this.#insert(conversation, usage)) return;
      this.#addToTotal();
      // A turn that searched the web has no point, as its usage is not its context's size.
      if (usage.purpose === 'turn' && usage.estimate !== undefined)
        addToChart(this.#sql, conversation, usage.inputTokens + usage.outputTokens, usage.checkpoint);
    });
  }

  total(conversation: string): Spend | undefined {
    return this.#sql.get(`SELECT ${TOTALS} FROM spend WHERE conversation = ? GROUP BY conversation`, conversation);
  }

  byPurpose(conversation: string): UsageTotal[] {
    return this.#sql.all(`SELECT purpose, ${TOTALS} FROM spend WHERE conversation = ? GROUP BY purpose`, conversation);
  }

  /** What the turns that these entries belong to took, each under the entry that it ended with. */
  ofTurns(entries: number[]): Map<number, Spend> {
    const turns = this.#sql.all<Spend & { last: number }>(
      `SELECT max(entry) AS last, ${SUMS} FROM usage
       WHERE turn IN (SELECT turn FROM usage WHERE entry IN (SELECT value FROM json_each(?))) GROUP BY turn`,
      JSON.stringify(entries),
    );
    return new Map(turns.map(({ last, ...spend }) => [last, spend]));
  }

  #addToTotal(): void {
    this.#sql.run(
      `INSERT INTO spend SELECT usage.conversation,
           CASE WHEN purpose = 'turn' THEN 'replies' WHEN purpose = 'title' THEN 'titles' WHEN trigger = 'ahead' THEN 'ahead'
             ELSE purpose END, ${SUMS}
         FROM usage LEFT JOIN attempt ON attempt.id = usage.attempt WHERE usage.id = last_insert_rowid()
       ON CONFLICT DO UPDATE SET requests = requests + 1, input_tokens = input_tokens + excluded.input_tokens,
         cached_tokens = cached_tokens + excluded.cached_tokens, output_tokens = output_tokens + excluded.output_tokens,
         cost = coalesce(cost + excluded.cost, cost, excluded.cost),
         unpriced_requests = unpriced_requests + excluded.unpriced_requests`,
    );
  }

  /** Inserts nothing for a conversation that is gone. */
  #insert(conversation: string, usage: UsageRecord): number {
    return this.#sql.run(
      `INSERT INTO usage (conversation, purpose, identity, model, input_tokens, cached_tokens, output_tokens, cost, entry,
         turn, checkpoint, estimate, preamble, attempt, created_at)
       SELECT id, @purpose, @identity, @model, @inputTokens, @cachedTokens, @outputTokens, @cost, @entry,
         @turn, @checkpoint, @estimate, @preamble, @attempt, @createdAt FROM conversation WHERE id = @conversation`,
      {
        ...usage,
        conversation,
        entry: usage.entry ?? null,
        turn: usage.turn ?? null,
        checkpoint: usage.checkpoint ?? null,
        estimate: usage.estimate ?? null,
        preamble: usage.preamble ?? null,
        attempt: usage.attempt ?? null,
      },
    );
  }

  lastMeasurement(conversation: string): Measurement | undefined {
    return this.#sql.get(
      `SELECT input_tokens + output_tokens AS reported, estimate, entry, checkpoint, identity, model, preamble,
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
