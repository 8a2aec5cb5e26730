import type { Checkpoint } from '../history/checkpoints.ts';
import { type Context, buildContext } from '../history/context.ts';
import type { Entry } from '../history/entries.ts';
import type { Store } from './store.ts';

export function readContext(store: Store, conversation: string, identity: string | null, now: number): Context<Entry> {
  const checkpoint = store.checkpoints.deepest(conversation, identity);
  const entries = store.entries.range(conversation, (checkpoint?.depth ?? -1) + 1);
  return buildContext({
    checkpoint,
    entries,
    identity,
    now,
    reasoningFloor: store.conversations.reasoningFloor(conversation),
  });
}

/**
 * Names all that the context builder is given for a prefix, without reading it: a finished entry never changes, and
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
