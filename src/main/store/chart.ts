import type { ContextPoint } from '../../shared/analytics.ts';
import type { Sql } from './sql.ts';

const MAX_POINTS = 120;

/** How many turns make a point once there are so many. */
const runOf = (turns: number): number => 2 ** Math.max(0, Math.ceil(Math.log2(turns / MAX_POINTS)));

/** Adds a turn to the last point. When the chart is full, its points merge in pairs, so it is never long to read. */
export function addToChart(sql: Sql, conversation: string, tokens: number, checkpoint = 0): void {
  const turn = (sql.value<number>('SELECT max(turn) FROM chart WHERE conversation = ?', conversation) ?? 0) + 1;
  const run = runOf(turn);
  const settled = run > runOf(turn - 1) ? 0 : turn - 1 - ((turn - 1) % run);
  const merging = { conversation, turn, run, settled };
  sql.run('INSERT INTO chart VALUES (?, ?, ?, ?, ?)', conversation, turn, tokens, tokens, checkpoint);
  sql.run(
    `REPLACE INTO chart SELECT conversation, max(turn), min(least), max(most), max(checkpoint) FROM chart
     WHERE conversation = @conversation AND turn > @settled GROUP BY (turn - 1) / CAST(@run AS INTEGER)`,
    merging,
  );
  sql.run(
    'DELETE FROM chart WHERE conversation = @conversation AND turn > @settled AND turn < @turn AND turn % @run',
    merging,
  );
}

export function readChart(sql: Sql, conversation: string): { points: ContextPoint[]; newestCheckpoint: number } {
  let newestCheckpoint = 0;
  const points = sql
    .all<Omit<ContextPoint, 'isCompacted'> & { checkpoint: number }>(
      'SELECT turn, least, most, checkpoint FROM chart WHERE conversation = ? ORDER BY turn',
      conversation,
    )
    .map(({ checkpoint, ...point }) => {
      const isCompacted = checkpoint > newestCheckpoint;
      if (isCompacted) newestCheckpoint = checkpoint;
      return { ...point, isCompacted };
    });
  return { points, newestCheckpoint };
}
