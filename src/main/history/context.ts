import type { Checkpoint } from './checkpoints.ts';
import type { Entry, EntryHead } from './entries.ts';
import { InitialContext, type Pin } from './initial-context.ts';
import { type Item, toolOutput } from './items.ts';
import { asPlainMessage, isRealUserMessage } from './notes.ts';
import { countItem } from './tokens.ts';

type Source = 'checkpoint' | 'initial' | 'pin' | 'repair';

export type Part<E extends EntryHead = EntryHead> =
  | { source: 'entry'; entry: E; tokens: number }
  /** A `repair` stands in for an output that a tool never gave. */
  | { source: Source; item: Item; tokens: number };

export interface Context<E extends EntryHead = EntryHead> {
  checkpoint: Checkpoint | null;
  parts: Part<E>[];
}

export interface BuiltContext<E extends EntryHead> extends Context<E> {
  /** The parts that carry a pin: its own message, or the original where that is sent anyway. */
  pinned: Part<E>[];
}

export interface ContextInput<E extends EntryHead> {
  /** The usable checkpoint with the deepest anchor on the branch. */
  checkpoint: Checkpoint | null;
  /** The branch after that anchor. */
  entries: readonly E[];
  identity: string | null;
  /** Reasoning up to this entry id is left out, since a server rejected some of it. */
  reasoningFloor: number;
  pins: readonly Pin[];
  /** What the tools on offer want said once in the window. */
  guidance: string;
  /** Left out for a compaction, whose input should repeat the turn before it. */
  now?: number;
}

const NO_OUTPUT = 'This call was interrupted and has no result.';

/**
 * What the model is sent. Dates come from the entries' own times, so that each request in a window begins with the one
 * before it and the prompt cache hits.
 */
export function buildContext<E extends EntryHead>(input: ContextInput<E>): BuiltContext<E> {
  const { checkpoint, now } = input;
  const entries = sendable(input);
  const answered = new Set(entries.filter((entry) => entry.kind === 'output').map((entry) => entry.callId));
  const parts = (checkpoint?.items ?? []).map((item) => itemPart<E>('checkpoint', item));

  const initial = new InitialContext(input.pins, input.guidance, checkpoint, entries);
  const supply = (entry: number, time?: number, at = parts.length): void => {
    const due = initial.due(entry, time);
    if (due.length > 0) parts.splice(at, 0, ...due.map(({ source, item }) => itemPart<E>(source, item)));
  };

  // In the middle of a turn the model expects the compaction's result to come last.
  if (checkpoint?.isMidTurn) {
    const lastUserMessage = checkpoint.items.findLastIndex(isRealUserMessage);
    supply(checkpoint.anchor + 1, checkpoint.createdAt, lastUserMessage < 0 ? parts.length - 1 : lastUserMessage);
  }
  for (const [index, entry] of entries.entries()) {
    // Nothing may come between the items of one response, or between calls and their outputs.
    const startsResponse = entry.kind !== 'output' && ['user', 'output'].includes(entries[index - 1]?.kind ?? 'user');
    if (entry.kind === 'user' || startsResponse) supply(entry.id, entry.createdAt);
    parts.push({ source: 'entry', entry, tokens: entry.tokens });
    if (entry.kind === 'call' && entry.callId && !answered.has(entry.callId)) {
      parts.push(itemPart('repair', toolOutput(entry.callId, NO_OUTPUT)));
    }
  }
  if (now !== undefined) supply(Infinity, now);
  const pinned = parts.filter(
    (part) => part.source === 'pin' || initial.holders.has(part.source === 'entry' ? part.entry : part.item),
  );
  return { checkpoint, parts, pinned };
}

/** Leaves out what a server would refuse: empty or unfinished items, foreign or lone reasoning, lone outputs. */
function sendable<E extends EntryHead>({ entries, identity, reasoningFloor }: ContextInput<E>): E[] {
  const calls = new Set(entries.filter((entry) => entry.kind === 'call').map((entry) => entry.callId));
  const kept: E[] = [];
  let hasPartner = false;
  for (const entry of entries.toReversed()) {
    const isReady = entry.status !== 'streaming' && entry.tokens > 0;
    if (entry.kind === 'reasoning') {
      if (isReady && hasPartner && entry.identity === identity && entry.id > reasoningFloor) kept.push(entry);
      continue;
    }
    if (entry.kind === 'search') {
      // Another account may be a server that knows no such item.
      hasPartner = isReady && entry.status === 'done' && entry.identity === identity;
      if (hasPartner) kept.push(entry);
      continue;
    }
    hasPartner = isReady && entry.status === 'done' && (entry.kind === 'assistant' || entry.kind === 'call');
    if (isReady && (entry.kind !== 'output' || calls.has(entry.callId))) kept.push(entry);
  }
  return kept.reverse();
}

function itemPart<E extends EntryHead>(source: Source, item: Item): Part<E> {
  return { source, item, tokens: countItem(item) };
}

export function itemsOf(parts: readonly Part<Entry>[]): Item[] {
  return parts.map((part) => {
    const item = part.source === 'entry' ? part.entry.item : part.item;
    return item.type === 'foreign' ? asPlainMessage(item) : item;
  });
}
