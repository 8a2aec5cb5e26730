import {
  type Attempt,
  type ContextPoint,
  type Overview,
  USAGE_PURPOSES,
  type UsageTotal,
} from '../../shared/analytics.ts';
import type { Sql } from './sql.ts';
import { SUMS } from './usage.ts';

const MAX_POINTS = 120;

/** Every branch counts, since every branch was paid for. */
export function readOverview(sql: Sql, conversation: string): Overview {
  const usage = readUsage(sql, conversation);
  const turns = usage.find(({ purpose }) => purpose === 'replies')?.requests ?? 0;
  const { points, newestCheckpoint } = readPoints(sql, conversation, Math.ceil(turns / MAX_POINTS));
  const applied = sql.get<{ count: number; newest: number | null }>(
    `SELECT count(*) AS count, max(checkpoint) AS newest FROM attempt WHERE conversation = ? AND status = 'completed'`,
    conversation,
  )!;
  // A turn that searched the web has no point, as its usage is not its context's size.
  const lastUsed = sql.value<number>(
    `SELECT checkpoint FROM usage WHERE conversation = ? AND purpose = 'turn' ORDER BY id DESC LIMIT 1`,
    conversation,
  );
  const isJustCompacted = (applied.newest ?? 0) > Math.max(newestCheckpoint, lastUsed ?? 0);
  return { points, usage, compactions: applied.count, isJustCompacted };
}

function readUsage(sql: Sql, conversation: string): UsageTotal[] {
  const totals = sql.all<UsageTotal>(
    `SELECT 'replies' AS purpose, ${SUMS} FROM usage WHERE conversation = @conversation AND purpose = 'turn'
     UNION ALL SELECT 'titles', ${SUMS} FROM usage WHERE conversation = @conversation AND purpose = 'title'
     UNION ALL SELECT iif(trigger = 'ahead', 'ahead', 'compaction'), ${SUMS}
       FROM usage LEFT JOIN attempt ON attempt.id = usage.attempt
       WHERE usage.conversation = @conversation AND purpose = 'compaction' GROUP BY 1`,
    { conversation },
  );
  return USAGE_PURPOSES.flatMap((purpose) => totals.filter((total) => total.purpose === purpose && total.requests > 0));
}

/** Walks the index a run at a time, which spares the sort that numbering and grouping the rows would need. */
function readPoints(sql: Sql, conversation: string, run: number): { points: ContextPoint[]; newestCheckpoint: number } {
  const points: ContextPoint[] = [];
  let newestCheckpoint = 0;
  for (let after = 0, turn = 0; ;) {
    const { count, last, least, most, checkpoint } = sql.get<
      Record<'count' | 'last' | 'least' | 'most' | 'checkpoint', number>
    >(
      `SELECT count(*) AS count, max(id) AS last, min(tokens) AS least, max(tokens) AS most,
         ifnull(max(checkpoint), 0) AS checkpoint
       FROM (SELECT id, input_tokens + output_tokens AS tokens, checkpoint FROM usage
         WHERE conversation = ? AND purpose = 'turn' AND estimate IS NOT NULL AND id > ? ORDER BY id LIMIT ?)`,
      conversation,
      after,
      run,
    )!;
    if (count === 0) return { points, newestCheckpoint };
    turn += count;
    points.push({ turn, least, most, isCompacted: checkpoint > newestCheckpoint });
    newestCheckpoint = Math.max(newestCheckpoint, checkpoint);
    after = last;
  }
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
