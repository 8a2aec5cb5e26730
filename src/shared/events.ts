import type { Job } from './compaction.ts';
import type { Conversation } from './conversations.ts';
import type { Problem } from './errors.ts';

export type EngineEvent =
  /** First on every subscription, and again when another process has written: load everything anew. */
  | { type: 'reset' }
  | { type: 'conversation'; conversation: Conversation }
  /** A turn ended by itself, well or badly, and no queued message follows it. */
  | { type: 'reply-ended'; conversation: Conversation }
  /** A tool call waits for the user's word. */
  | { type: 'approval-asked'; conversation: Conversation }
  | { type: 'conversation-deleted'; conversation: string }
  /** The transcript and the meter of this conversation are out of date. */
  | { type: 'history'; conversation: string }
  /** Streamed text. The entry's text is now its first `offset` characters, then `text`. */
  | { type: 'text'; conversation: string; entry: number; offset: number; text: string }
  | { type: 'job'; job: Job }
  | { type: 'job-dismissed'; job: string }
  /** The database is now a backup's: start the page afresh. */
  | { type: 'restored' }
  | { type: 'backup-failed'; problem: Problem }
  | { type: 'projects'; deleted?: string }
  | { type: 'accounts' }
  | { type: 'tools' }
  | { type: 'settings' };
