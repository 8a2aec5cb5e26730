import type { JobDetails, JobPhase, Reason, StrategyName, Trigger, TurnPhase } from '../../shared/compaction.ts';
import type { Budget } from '../provider/retries.ts';
import type { Place } from '../store/branches.ts';
import type { EffectiveRequest } from './effective-request.ts';

/** What a job is asked to do. */
export interface Order {
  effective: EffectiveRequest;
  anchor: Place;
  trigger: Trigger;
  reason: Reason;
  phase: TurnPhase;
  /** Shared with the turn, when a turn is its cause. */
  budget: Budget;
  /** Overrides the settings. */
  strategy?: StrategyName;
  focus?: string;
  /** The model that wrote the history. It is tried before the conversation's. */
  previousModel?: string;
}

/** How a job tells of its progress, and learns that it is cancelled. */
export interface Progress {
  signal: AbortSignal;
  report(this: void, changes: { phase?: JobPhase } & Partial<Pick<JobDetails, 'strategy' | 'piece'>>): void;
  note(this: void, text: string): void;
}
