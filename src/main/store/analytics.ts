import { type Attempt, type Overview, USAGE_PURPOSES } from '../../shared/analytics.ts';
import { readChart } from './chart.ts';
import type { Sql } from './sql.ts';
import type { Store } from './store.ts';

/** Every branch counts, since every branch was paid for. */
export function readOverview(store: Store, conversation: string): Overview {
  const { sql } = store;
  const totals = store.usage.byPurpose(conversation);
  const usage = USAGE_PURPOSES.flatMap((purpose) => totals.filter((total) => total.purpose === purpose));
  const { points, newestCheckpoint } = readChart(sql, conversation);
  const applied = sql.get<{ count: number; newest: number | null }>(
    `SELECT count(*) AS count, max(checkpoint) AS newest FROM attempt WHERE conversation = ? AND status = 'completed'`,
    conversation,
  )!;
  // The last turn may have no point.
  const lastUsed = sql.value<number>(
    `SELECT checkpoint FROM usage WHERE conversation = ? AND purpose = 'turn' ORDER BY id DESC LIMIT 1`,
    conversation,
  );
  const isJustCompacted = (applied.newest ?? 0) > Math.max(newestCheckpoint, lastUsed ?? 0);
  return { points, usage, compactions: applied.count, isJustCompacted };
}

export type StoredAttempt = Omit<Attempt, 'implementation'>;

/** Newest first. */
export function readAttempts(
  sql: Sql,
  conversation: string,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): StoredAttempt[] {
  return sql.all(
    `WITH page AS (SELECT * FROM attempt WHERE conversation = @conversation AND id < @before ORDER BY id DESC LIMIT @limit),
       spent AS (SELECT attempt, sum(input_tokens + output_tokens) AS tokens, sum(cost) AS cost FROM usage
         WHERE conversation = @conversation AND purpose = 'compaction' AND attempt IN (SELECT id FROM page) GROUP BY attempt)
     SELECT page.id, trigger, reason, phase, page.strategy, page.model, status, error, page.tokens_before AS tokensBefore,
       page.tokens_after AS tokensAfter, started_at AS startedAt, duration_ms AS durationMs,
       ifnull(spent.tokens, 0) AS spentTokens, spent.cost,
       @conversation || ':' || result.window_number AS "window",
       @conversation || ':' || ifnull(base.window_number, 0) AS previousWindow
     FROM page LEFT JOIN spent ON spent.attempt = page.id
       LEFT JOIN checkpoint AS result ON result.id = page.checkpoint
       LEFT JOIN checkpoint AS base ON base.id = page.window
     ORDER BY page.id DESC`,
    { conversation, limit, before },
  );
}
