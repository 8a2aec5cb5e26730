import type { Problem } from './errors.ts';
import type { Effort, ServiceTier, Verbosity } from './models.ts';
import type { Filing } from './sidebar.ts';
import type { QueuedMessage } from './turns.ts';

export interface ConversationSummary {
  id: string;
  /** Empty until the first message. */
  title: string;
  updatedAt: number;
  isReplying: boolean;
}

/** Expanded shows the originals with a marker at each checkpoint; placeholder shows one card in their place. */
export type TranscriptMode = 'expanded' | 'placeholder';

/** What the user can choose for one conversation. Null follows the settings. */
export interface ConversationOptions {
  account: string | null;
  model: string | null;
  effort: Effort | null;
  verbosity: Verbosity | null;
  serviceTier: ServiceTier | null;
  instructions: string | null;
  searchesWeb: boolean;
  project: string | null;
}

export interface Conversation extends ConversationSummary, ConversationOptions, Filing {
  transcriptMode: TranscriptMode;
  /** Whether the model may look back at what was said before a fresh start. */
  recallsPastFresh: boolean;
  /** What the running turn is waiting for, in words, when it is not simply the model. */
  waitingFor: string | null;
  /** Why the last turn ended without a whole reply. It lasts until the next turn. */
  failure: Problem | null;
  queue: QueuedMessage[];
}

/** The next request's size by part, in tokens: what the context bar draws. */
export interface Meter {
  /** The model that the next turn will use. */
  model: string;
  /** Whether its account and model offer web search. */
  canSearchWeb: boolean;
  instructions: number;
  pins: number;
  checkpoint: number;
  turns: number;
  /** Where automatic compaction sets in. */
  limit: number;
  window: number;
  /** A checkpoint is ready for when the limit is reached. */
  isPrepared: boolean;
  /** Why the context is not what the transcript suggests, or why it stays full. */
  notice: string | null;
}
