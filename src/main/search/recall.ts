import { type Stretch, recallFloor } from '../store/recall.ts';
import type { Store } from '../store/store.ts';
import { WEIGHTS, type Weights, rank } from './recall/rank.ts';

export interface RecallQuery {
  conversation: string;
  query: string;
  limit: number;
  /** Whose checkpoint says what is folded. The default is anyone's. */
  identity?: string | null;
  /** What "last week" is counted from. */
  now?: number;
}

const MAX_QUERY_LENGTH = 1000;

/** What recall may read of the current branch: the part that a checkpoint stands for, and the rest. */
export function reachOf(
  store: Store,
  conversation: string,
  identity: string | null,
): Record<'folded' | 'live', Stretch> {
  const first = recallFloor(store, conversation);
  const anchor = store.checkpoints.deepestRow(conversation, identity)?.depth ?? -1;
  return {
    folded: { conversation, first, last: anchor },
    live: { conversation, first: Math.max(first, anchor + 1), last: store.branches.head(conversation)?.depth ?? -1 },
  };
}

/** Best first, and folded messages before the others, which the model has already. */
export function rankForRecall(
  store: Store,
  { conversation, query, limit, identity = null, now = Date.now() }: RecallQuery,
  weights: Weights = WEIGHTS,
): { entry: number }[] {
  const hits: { entry: number }[] = [];
  for (const stretch of Object.values(reachOf(store, conversation, identity))) {
    if (hits.length >= limit) break;
    const ranked = rank(store, stretch, query.slice(0, MAX_QUERY_LENGTH), limit - hits.length, now, weights);
    hits.push(...ranked.map(({ id }) => ({ entry: id })));
  }
  return hits;
}
