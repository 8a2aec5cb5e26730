import type { CheckpointSummary } from './compaction.ts';

export interface PinRow {
  id: number;
  /** The pinned message. Null for a note. */
  entry: number | null;
  author: 'user' | 'assistant' | 'note';
  /** All of a note, and the beginning of a message. */
  text: string;
  tokens: number;
}

export interface RequestQuery {
  conversation: string;
  /** The message that is about to be sent. */
  draft?: string;
  /** Looks at the request as it would be after a fresh start. */
  fresh?: { recallsPastFresh: boolean };
}

export type SectionKind =
  | 'instructions'
  | 'tools'
  /** A checkpoint's items: the messages that it keeps, then its summary or its encrypted item. */
  | 'kept'
  | 'summary'
  | 'encrypted'
  | 'initial'
  | 'pins'
  | 'turns'
  | 'draft';

/** A run of a request's parts that are of one kind. */
export interface Section {
  kind: SectionKind;
  /** The index of its first part. */
  first: number;
  count: number;
  tokens: number;
}

export interface RequestPart {
  index: number;
  label: string;
  tokens: number;
  /** The beginning of its text. For an encrypted item, what it stands for and its size. */
  preview: string;
  isEncrypted: boolean;
  entry: number | null;
}

export interface NextRequest {
  model: string;
  tokens: number;
  window: number;
  /** In the order in which they are sent. */
  sections: Section[];
  /** The tokens of the older turns that are not listed, in a conversation far over the window. */
  unlistedTokens: number;
  /** What will change the request before it leaves. */
  first: 'compaction' | 'prepared' | 'question' | null;
  /** The prompt cache, while it should still hold the last turn. */
  cache: { tokens: number; until: number } | null;
  /** Of the input, in US dollars, with that cache and without. Null on a plan, or when the price is unknown. */
  cost: { warm: number; cold: number } | null;
}

/** What went into a checkpoint, and what came out. */
export interface CheckpointReport extends CheckpointSummary {
  /** The messages that the checkpoint before it stood for. */
  earlierMessages: number;
  /** The messages that it holds word for word. */
  keptMessages: number;
  keptTokens: number;
  summary: string | null;
  encryptedBytes: number;
  isEdited: boolean;
  isInUse: boolean;
}

/** A stretch of the branch, inclusive. */
export interface DepthRange {
  firstDepth: number;
  lastDepth: number;
}
