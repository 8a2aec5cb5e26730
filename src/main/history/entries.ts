import type { EntryStatus } from '../../shared/transcript.ts';
import type { EntryItem } from './items.ts';

export type EntryKind = 'user' | 'assistant' | 'reasoning' | 'call' | 'output' | 'search' | 'foreign';

/** An entry without its item: enough to build and measure a context, and much quicker to read. */
export interface EntryHead {
  id: number;
  depth: number;
  kind: EntryKind;
  status: EntryStatus;
  /** An estimate. Zero when there is nothing to send. */
  tokens: number;
  /** Its size in a request. */
  bytes: number;
  /** The identity that alone is sent it: set for encrypted content and web searches. */
  identity: string | null;
  callId: string | null;
  createdAt: number;
}

export interface Entry extends EntryHead {
  model: string | null;
  item: EntryItem;
}

export function kindOf(item: EntryItem): EntryKind {
  if (item.type === 'message') return item.role === 'assistant' ? 'assistant' : 'user';
  if (item.type === 'web_search_call') return 'search';
  if (item.type === 'foreign') return 'foreign';
  return ({ reasoning: 'reasoning', function_call: 'call', function_call_output: 'output' } as const)[item.type];
}

export function isMessage(kind: EntryKind): boolean {
  return kind === 'user' || kind === 'assistant';
}
