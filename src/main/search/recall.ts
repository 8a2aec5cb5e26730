import { MAX_QUERY_LENGTH } from '../../shared/limits.ts';
import { reachOf } from '../store/recall.ts';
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

/** Best first, and folded messages before the others, which the model has already. */
export async function rankForRecall(
  store: Store,
  { conversation, query, limit, identity = null, now = Date.now() }: RecallQuery,
  weights: Weights = WEIGHTS,
): Promise<{ entry: number }[]> {
  const hits: { entry: number }[] = [];
  for (const stretch of Object.values(reachOf(store, conversation, identity))) {
    if (hits.length >= limit) break;
    const ranked = await rank(store, stretch, query.slice(0, MAX_QUERY_LENGTH), limit - hits.length, now, weights);
    hits.push(...ranked.map(({ id }) => ({ entry: id })));
  }
  return hits;
}
