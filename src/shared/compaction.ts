import type { Problem } from './errors.ts';
import type { DepthRange } from './inspector.ts';

export const STRATEGIES = ['v1', 'v2', 'in-stream', 'summary', 'fresh'] as const;
export type ChosenStrategy = (typeof STRATEGIES)[number];
/** `skip` is what Continue now does: it leaves older messages out unread. */
export type StrategyName = ChosenStrategy | 'skip';

export const STRATEGY_LABELS: Record<StrategyName, string> = {
  v1: 'Native',
  v2: 'Native',
  'in-stream': 'Native',
  summary: 'Summary',
  fresh: 'Fresh start',
  skip: 'Skipped',
};

/** What a compaction left out beyond the usual, counted. */
export interface Cuts {
  /** Retained user messages that lost their middle. */
  shortenedMessages?: number;
  /** Tool outputs that were read only at their ends. */
  stubbedOutputs?: number;
  /** Turns too large for one request, which were read as plain text, without their images. */
  splitTurns?: number;
  /** Messages that were not read at all. */
  skippedMessages?: number;
}

export interface CheckpointSummary {
  id: number;
  strategy: StrategyName;
  /** The user and assistant messages that it stands for, from the start of the branch. */
  messages: number;
  /** The size of what it replaces, and its own. */
  tokensBefore: number;
  tokensAfter: number;
  cuts: Cuts;
  createdAt: number;
}

/** `ahead` prepares a checkpoint before it is needed. Nobody waits for it. */
export type Trigger = 'manual' | 'auto' | 'ahead';
export type Reason = 'user_requested' | 'context_limit' | 'model_downshift' | 'comp_hash_changed';
export type TurnPhase = 'standalone_turn' | 'pre_turn' | 'mid_turn';

export type JobPhase = 'hook' | 'preparing' | 'requesting' | 'retrying' | 'saving';

export type JobState =
  | { status: 'running'; phase: JobPhase }
  /** The figures are the checkpoint's. With a `stopReason`, a PostCompact hook ends the turn that waits. */
  | { status: 'done'; checkpoint: number; tokensBefore: number; tokensAfter: number; stopReason?: string }
  /** Made ahead of need, and stored until the limit is reached. */
  | { status: 'prepared' }
  | { status: 'cancelled' }
  /** The problem's choices are answered through `compaction.choose`. */
  | { status: 'failed'; problem: Problem };

export interface JobDetails {
  id: string;
  conversation: string;
  title: string;
  trigger: Trigger;
  strategy: StrategyName;
  /** What it folds. Null when it only applies a result made earlier. */
  range: DepthRange | null;
  /** Set when the work takes several requests. The count is an estimate. */
  piece: { number: number; count: number } | null;
  /** What the user should know whatever the outcome, such as that another strategy took over. */
  notes: string[];
  /** A running job is published again every second, as its heartbeat. */
  elapsedMs: number;
}

/** One compaction. A conversation's last job is listed until it is dismissed or another starts. */
export type Job = JobState & JobDetails;

/** `prepared` and `conflict` have a result that is not applied yet. `interrupted` is a quit, a crash or a hook's stop. */
export type AttemptStatus = 'running' | 'completed' | 'prepared' | 'conflict' | 'cancelled' | 'interrupted' | 'failed';
