import type { Attachment } from './attachments.ts';
import type { Citation } from './citations.ts';
import type { CheckpointSummary } from './compaction.ts';
import type { Spend } from './models.ts';
import type { Source } from './recall.ts';
import type { Approval } from './tools.ts';

export type EntryStatus = 'streaming' | 'done' | 'stopped' | 'failed' | 'deleted';

/** Where a branch forks: this entry's place among its siblings, counted from zero. */
export interface Versions {
  index: number;
  count: number;
}

export type ToolState = 'waiting' | 'running' | 'done' | 'failed' | 'denied' | 'interrupted';

/** A call together with its output. Long texts are cut short. */
export interface ToolUse {
  name: string;
  callId?: string;
  approval?: Approval;
  /** For a web search, which has no input or output to show: what it did, in words. */
  search?: string;
  state: ToolState;
  /** The call's arguments, as JSON. */
  input: string;
  output: string;
  /** For recall, in place of the output. The query is empty when it read around a message. */
  recall?: { query: string; sources?: Source[] };
}

export interface EntryRow {
  /** `foreign` is what another app did besides talk: a code run, an artifact, a tool's output. */
  kind: 'user' | 'assistant' | 'reasoning' | 'foreign' | 'tool';
  id: number;
  /** Its place on the branch. Pages are asked for by depth. */
  depth: number;
  text: string;
  /** `unsaved` is a reply that has ended, and that the disk has not taken yet. */
  status: EntryStatus | 'unsaved';
  model: string | null;
  createdAt: number;
  versions: Versions | null;
  /** Whether the model now gets a checkpoint in its place. */
  isCompacted: boolean;
  /** The id of its pin. */
  pin?: number;
  attachments?: Attachment[];
  /** For a foreign row: what it is, and the language of its text when that is code or Markdown. */
  label?: string;
  language?: string;
  tool?: ToolUse;
  citations?: Citation[];
  /** On the reply that ends a turn: all of the turn's requests. */
  spend?: Spend;
}

/** It follows its anchor, whose depth it has. Its id is unique among checkpoints only. */
export interface CheckpointRow extends CheckpointSummary {
  kind: 'checkpoint';
  /** `foreign` is applied, but only another account can read it. One that is `rejected` can be restored. */
  state: 'applied' | 'foreign' | 'rejected' | 'undone';
  depth: number;
  /** The checkpoint whose summary the user edited to make this one. */
  edits: number | null;
  isInUse?: boolean;
  /** The undone checkpoint on this anchor that can be put back. */
  redo?: number;
}

export type Row = EntryRow | CheckpointRow;

export interface Page {
  /** Oldest first. */
  rows: Row[];
  /** The depths that this page covers, inclusive. Some entries have no row. */
  firstDepth: number;
  lastDepth: number;
  hasOlder: boolean;
  hasNewer: boolean;
}

export const SPEAKERS: Record<EntryRow['kind'], string> = {
  user: 'You',
  assistant: 'Assistant',
  reasoning: 'Reasoning',
  foreign: 'Imported content',
  tool: 'Tool',
};
