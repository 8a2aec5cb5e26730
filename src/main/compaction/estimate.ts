import type { Checkpoint } from '../history/checkpoints.ts';
import { countItems } from '../history/tokens.ts';
import { costOf } from '../provider/cost.ts';
import type { Services } from '../services.ts';
import type { Place } from '../store/branches.ts';
import { findUnapplied } from '../store/context.ts';
import { overheadTokens } from './effective-request.ts';
import { USABLE_SHARE } from './meter.ts';
import type { Order } from './order.ts';
import { STUB_SHARE } from './pieces.ts';
import type { Route } from './route.ts';

export const RETENTION_SHARE = 0.25;
/** A summary is written inside the same window, after a prompt. */
const SUMMARY_SHARE = 0.12;
const RESULT_TOKENS = 2000;

export interface Estimate {
  requests: number;
  tokens: number;
  /** In US dollars. Null on a plan, or when the price is unknown. */
  cost: number | null;
}

/** The most history that one request can take, by our estimate. */
export function capacityOf({ strategy, via }: Route, scale: number): number {
  const reserve = strategy === 'summary' ? Math.min(via.window * SUMMARY_SHARE, 2 * RESULT_TOKENS) : 0;
  return Math.min(via.window * USABLE_SHARE, via.window - reserve) / scale - overheadTokens(via.options);
}

/** Where folding starts: the piece that an earlier job finished, or else the checkpoint in use. */
export function startingPoint({ store }: Services, { anchor }: Order, { via }: Route): Checkpoint | null {
  const { conversation, access } = via;
  const piece = findUnapplied(store, conversation, access.identity, 'piece');
  const isOnTheWay = piece && (piece.depth < anchor.depth || (piece.depth === anchor.depth && piece.textOffset > 0));
  return isOnTheWay ? piece : store.checkpoints.deepest(conversation, access.identity);
}

/** An upper guess at the work left, taking each piece to carry all that it may. */
export function estimateWork(services: Services, order: Order, route: Route, scale: number): Estimate {
  const { conversation, options } = route.via;
  const { branches } = services.store;
  const from = startingPoint(services, order, route);
  const lastRead = from?.textOffset ? branches.endOfTurnBefore(branches.place(from.anchor)) : from;
  const capacity = Math.max(1, capacityOf(route, scale));
  let history =
    countItems(from?.items ?? []) + order.anchor.totalTokens - branches.totalAt(conversation, lastRead?.depth ?? -1);
  // An output that cannot fit any request is stubbed.
  for (let place: Place | undefined = order.anchor; place?.kind === 'output'; place = branches.place(place.parent)) {
    const tokens = place.totalTokens - branches.totalAt(conversation, place.depth - 1);
    if (tokens > capacity) history -= tokens - capacity * STUB_SHARE;
  }
  const carried = capacity * RETENTION_SHARE;
  const requests = Math.max(1, Math.ceil((history - carried) / (capacity - carried)));
  const tokens = Math.round((history + (requests - 1) * carried + requests * overheadTokens(options)) * scale);
  const usage = { inputTokens: tokens / requests, cachedTokens: 0, outputTokens: RESULT_TOKENS };
  const cost = costOf(usage, options);
  return { requests, tokens, cost: cost && requests * cost };
}

/** Work that Pleat does not start unasked. One request never is: it costs what the next turn would. */
export function isLarge({ requests, cost }: Estimate): boolean {
  return requests > 3 || (requests > 1 && (cost ?? 0) > 1);
}
