import { PleatError } from '../../shared/errors.ts';
import type { DepthRange } from '../../shared/inspector.ts';
import type { Access } from '../accounts/accounts.ts';
import { countItems } from '../history/tokens.ts';
import type { Place } from '../store/branches.ts';
import type { Store } from '../store/store.ts';
import type { EffectiveRequest } from './effective-request.ts';

const TAIL_TOKENS = 20_000;

function compactedDepth(store: Store, { conversation, access }: EffectiveRequest<Access | null>): number {
  return store.checkpoints.compactedDepth(conversation, access?.identity ?? null);
}

/** The live entries that a job with this anchor folds. */
export function rangeUpTo(store: Store, effective: EffectiveRequest<Access | null>, anchor: Place): DepthRange {
  return { firstDepth: compactedDepth(store, effective) + 1, lastDepth: anchor.depth };
}

/** An estimate of the context as far as the anchor, at no cost in its length. */
export function tokensUpTo(store: Store, { conversation, access }: EffectiveRequest, anchor: Place): number {
  const base = store.checkpoints.deepest(conversation, access.identity);
  return countItems(base?.items ?? []) + anchor.totalTokens - store.branches.totalAt(conversation, base?.depth ?? -1);
}

/** The end of a whole, answered turn: the one that holds `upTo`, or the newest. */
export function planManualAnchor(
  store: Store,
  effective: EffectiveRequest<Access | null>,
  options: { upTo?: number; isFresh: boolean },
): Place {
  const { branches } = store;
  const { conversation } = effective;
  const { upTo, isFresh } = options;
  const head = branches.head(conversation);
  let anchor = upTo === undefined ? head : branches.turnEnd(conversation, branches.get(conversation, upTo));
  if (anchor?.id === head?.id && (head?.kind === 'user' || store.conversations.get(conversation).isReplying)) {
    anchor = branches.endOfTurnBefore(head);
  }
  if (!anchor) {
    throw new PleatError(
      'nothing-to-compact',
      'There is nothing to compact yet. Send a message and wait for its reply.',
    );
  }
  const inUse = store.checkpoints.deepestRow(conversation, effective.access?.identity ?? null);
  // A fresh start also clears a checkpoint that has nothing after it.
  const canRedo = isFresh && inUse?.strategy !== 'fresh';
  if (inUse && anchor.depth < inUse.depth + (canRedo ? 0 : 1)) {
    throw new PleatError('nothing-to-compact', 'These messages are already compacted.');
  }
  return anchor;
}

/** How much of the newest turns an automatic compaction leaves verbatim. */
export function tailTokens(window: number): number {
  return Math.min(TAIL_TOKENS, window / 10);
}

/**
 * Folds all but the newest whole turns that fit the tail, and at least one turn. What follows `last` is never folded,
 * and does not count against the tail.
 */
export function planAutoAnchor(
  store: Store,
  effective: EffectiveRequest,
  tail: number,
  last = store.branches.head(effective.conversation),
): Place | undefined {
  const { branches } = store;
  const { conversation } = effective;
  const floor = compactedDepth(store, effective);
  if (!last || last.depth <= floor) return undefined;
  const firstInTail = branches.deepestWithin(conversation, last.totalTokens - tail - 1) + 1;
  const start = branches.at(conversation, Math.min(last.depth, Math.max(floor + 1, firstInTail)));
  return start && branches.turnEnd(conversation, start);
}
