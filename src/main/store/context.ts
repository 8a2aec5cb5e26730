import type { Checkpoint } from '../history/checkpoints.ts';
import { type Context, type ContextInput, buildContext } from '../history/context.ts';
import type { Entry } from '../history/entries.ts';
import { mapInSlices } from '../runtime/pace.ts';
import type { Store } from './store.ts';

export const PAGE_ENTRIES = 500;

export interface ContextQuery {
  conversation: string;
  identity: string | null;
  guidance: string;
  omitsPins?: boolean;
}

/** All that the context builder takes besides a checkpoint and the entries after it. */
export function readCircumstances(
  store: Store,
  { conversation, identity, guidance, omitsPins }: ContextQuery,
): Omit<ContextInput<Entry>, 'checkpoint' | 'entries'> {
  return {
    identity,
    guidance,
    pins: omitsPins ? [] : store.pins.list(conversation),
    reasoningFloor: store.conversations.reasoningFloor(conversation),
  };
}

/** With a draft, the context as it would be once that is sent. */
export function readContext(store: Store, query: ContextQuery, now: number, draft?: Entry): Context<Entry> {
  const checkpoint = store.checkpoints.deepest(query.conversation, query.identity);
  const entries = store.entries.range(query.conversation, (checkpoint?.depth ?? -1) + 1);
  if (draft) entries.push(draft);
  return buildContext({ ...readCircumstances(store, query), checkpoint, entries, now });
}

/** For a turn, during which the branch cannot change. A large window is read over several tasks. */
export async function readContextInSlices(
  store: Store,
  query: ContextQuery,
  now: number,
  signal: AbortSignal,
): Promise<Context<Entry>> {
  const { conversation, identity } = query;
  const checkpoint = store.checkpoints.deepest(conversation, identity);
  const first = (checkpoint?.depth ?? -1) + 1;
  const count = (store.branches.head(conversation)?.depth ?? -1) + 1 - first;
  const starts = Array.from({ length: Math.ceil(count / PAGE_ENTRIES) }, (_, page) => first + page * PAGE_ENTRIES);
  const pages = await mapInSlices(
    starts,
    (start) => store.entries.range(conversation, start, start + PAGE_ENTRIES - 1),
    signal,
  );
  return buildContext({ ...readCircumstances(store, query), checkpoint, entries: pages.flat(), now });
}

/**
 * Names the history that the context builder is given for a prefix, without reading it: a finished entry never changes, and
 * there is only one path from the root to the anchor.
 */
export function fingerprint(store: Store, conversation: string, identity: string, anchor: number): string {
  const base = store.checkpoints.deepestRow(conversation, identity)?.id ?? 0;
  return [base, anchor, Math.min(anchor, store.conversations.reasoningFloor(conversation)), identity].join(':');
}

/** A result kept for later, if the builder would still give the input that it was made from. */
export function findUnapplied(
  store: Store,
  conversation: string,
  identity: string,
  state: 'piece' | 'prepared',
): Checkpoint | undefined {
  const kept = store.checkpoints.deepest(conversation, identity, state);
  return kept && kept.inputHash === fingerprint(store, conversation, identity, kept.anchor) ? kept : undefined;
}
