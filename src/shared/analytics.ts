import type { AttemptStatus, Reason, StrategyName, Trigger, TurnPhase } from './compaction.ts';
import type { Spend } from './models.ts';

/** One turn, or a run of turns in a long conversation. Each round of a turn that uses tools counts as a turn. */
export interface ContextPoint {
  /** The last turn that it covers, counted from one. */
  turn: number;
  /** The smallest and the largest context among them, reply included, in the server's tokens. */
  least: number;
  most: number;
  /** One of them was the first to stand on a new checkpoint. */
  isCompacted: boolean;
}

export const USAGE_PURPOSES = ['replies', 'compaction', 'ahead', 'titles'] as const;
export type UsagePurpose = (typeof USAGE_PURPOSES)[number];

export interface UsageTotal extends Spend {
  purpose: UsagePurpose;
}

export interface Overview {
  points: ContextPoint[];
  /** Those that were applied. */
  compactions: number;
  /** A checkpoint has been applied since the last turn. */
  isJustCompacted: boolean;
  /** Only the purposes that made a request. */
  usage: UsageTotal[];
}

export interface Attempt {
  id: number;
  trigger: Trigger;
  reason: Reason;
  phase: TurnPhase;
  strategy: StrategyName;
  /** The protocol's name for it. Null when it needs no request. */
  implementation: string | null;
  model: string;
  status: AttemptStatus;
  error: string | null;
  /** Of the whole context. */
  tokensBefore: number;
  tokensAfter: number | null;
  startedAt: number;
  durationMs: number | null;
  /** What its requests used, in and out. */
  spentTokens: number;
  cost: number | null;
  /** The id of the window that its result opens. Null without a result, or once that is discarded. */
  window: string | null;
  /** The id of the window that it ran in. */
  previousWindow: string;
}

export interface AttemptPage {
  /** Newest first. */
  attempts: Attempt[];
  hasOlder: boolean;
}
