import type { Problem } from './errors.ts';

export const STRATEGIES = ['v1', 'v2', 'in-stream', 'summary', 'fresh'] as const;
export type StrategyName = (typeof STRATEGIES)[number];

export const STRATEGY_LABELS: Record<StrategyName, string> = {
  v1: 'Native',
  v2: 'Native',
  'in-stream': 'Native',
  summary: 'Summary',
  fresh: 'Fresh start',
};

export interface CheckpointSummary {
  id: number;
  strategy: StrategyName;
  /** The user and assistant messages that it stands for, from the start of the branch. */
  messages: number;
  tokensBefore: number;
  tokensAfter: number;
  createdAt: number;
}

export type JobPhase = 'preparing' | 'requesting' | 'retrying' | 'saving';

export type JobState =
  | { status: 'running'; phase: JobPhase }
  /** The tokens are those of the whole context. */
  | { status: 'done'; tokensBefore: number; tokensAfter: number }
  | { status: 'cancelled' }
  | { status: 'failed'; problem: Problem; canApplyAnyway: boolean };

/** One compaction. A conversation's last job is listed until it is dismissed or another starts. */
export type Job = JobState & {
  id: string;
  conversation: string;
  title: string;
  strategy: StrategyName | null;
  /** A running job is published again every second, as its heartbeat. */
  elapsedMs: number;
};
