import { setImmediate as nextTask } from 'node:timers/promises';
import type { Cuts, StrategyName } from '../../shared/compaction.ts';
import { PleatError, hasCode } from '../../shared/errors.ts';
import { type Checkpoint, addCuts } from '../history/checkpoints.ts';
import type { Item } from '../history/items.ts';
import { isRealUserMessage } from '../history/notes.ts';
import { countShortened, retainUserMessages, trimRetained } from '../history/retention.ts';
import { countItem, countItems } from '../history/tokens.ts';
import { IN_STREAM_THRESHOLD, type Purpose, buildRequest } from '../provider/request.ts';
import { withRetries } from '../provider/retries.ts';
import type { Result } from '../provider/stream.ts';
import { mapInSlices } from '../runtime/pace.ts';
import type { Services } from '../services.ts';
import { fingerprint } from '../store/context.ts';
import { overheadTokens, recordUsage } from './effective-request.ts';
import { RETENTION_SHARE, capacityOf, estimateWork, startingPoint } from './estimate.ts';
import { whatFills } from './notices.ts';
import type { Order, Progress } from './order.ts';
import { type Piece, nextPiece } from './pieces.ts';
import type { Route } from './route.ts';
import { inStream, v1, v2 } from './strategies/native.ts';
import type { Strategy } from './strategies/strategy.ts';
import { summary } from './strategies/summary.ts';

const STRATEGY_CODE: Partial<Record<StrategyName, Strategy>> = { v1, v2, 'in-stream': inStream, summary };
/** With less room than this share of a request, pieces would crawl. */
const MIN_ROOM_SHARE = 0.15;
const MIN_ROOM_TOKENS = 50;

export interface Work {
  services: Services;
  order: Order;
  route: Route;
  progress: Progress;
  attempt: number;
  scale: number;
}

export interface Replacement {
  strategy: StrategyName;
  items: Item[];
  cuts: Cuts;
}

export const CHANGED = 'The conversation changed while it was being compacted, so it was left as it is.';

/** Folds the prefix oldest first, in as few requests as fit. Each piece but the last is stored, to be resumed from. */
export async function fold(work: Work): Promise<Replacement> {
  const { services, order, route, progress, scale } = work;
  const { store } = services;
  const { anchor } = order;
  const { conversation } = route.via;
  const { identity } = route.via.access;
  const base = store.checkpoints.deepest(conversation, identity);
  let carried = startingPoint(services, order, route);
  let capacity = capacityOf(route, scale);
  let cuts = carried?.state === 'piece' ? carried.cuts : {};
  let overflow: unknown;

  const pause = async (): Promise<void> => {
    await nextTask();
    progress.signal.throwIfAborted();
    if (!store.branches.find(conversation, anchor.id)) throw new PleatError('conflict', CHANGED);
  };

  for (let number = 1; ;) {
    await pause();
    const retention = Math.min(Math.min(order.effective.window, route.via.window) / scale, capacity) * RETENTION_SHARE;
    // A checkpoint made for a larger window may leave this one no room.
    if (carried && countItems(carried.items) > capacity / 2)
      carried = { ...carried, items: trimRetained(carried.items, retention) };
    requireRoom(work, carried?.items ?? [], capacity, overflow);
    const piece = await nextPiece(store, {
      ...route.via,
      identity,
      carried,
      floor: base?.depth ?? -1,
      anchor,
      capacity,
      pause,
    });
    const isLast = piece.end.id === anchor.id && piece.textOffset === 0;
    const left = isLast ? 1 : Math.max(2, estimateWork(services, order, route, scale).requests);
    // The server does not compact a short input in-stream.
    const isTooShort = route.strategy === 'in-stream' && countItems(piece.input) * scale < IN_STREAM_THRESHOLD * 1.5;
    const strategy = isTooShort ? 'summary' : route.strategy;
    progress.report({ strategy, piece: number + left > 2 ? { number, count: number + left - 1 } : null });

    let items: Item[];
    try {
      items = await compactPiece(work, strategy, piece, retention, base?.windowNumber ?? 0);
    } catch (error) {
      if (!hasCode(error, 'overflow')) throw error;
      overflow = error;
      capacity = (countItems(carried?.items ?? []) + countItems(piece.input)) / 2;
      continue;
    }
    progress.signal.throwIfAborted();
    overflow = undefined;
    // Kept, such a result would block every later job.
    requireRoom(work, items, isLast ? capacityOf(route, scale) : capacity);
    cuts = addCuts(cuts, piece.cuts);
    // An API key that works for a ChatGPT account keeps its own copy, so that its next job need not start over.
    if (!isLast || identity !== order.effective.access.identity)
      carried = savePiece(work, base, piece, { strategy, items, cuts });
    if (isLast) return { strategy, items, cuts: addCuts(cuts, { shortenedMessages: countShortened(items) }) };
    number++;
  }
}

function requireRoom({ route: { via }, scale }: Work, carried: Item[], capacity: number, overflow?: unknown): void {
  const checkpoint = countItems(carried);
  if (capacity - checkpoint >= Math.max(MIN_ROOM_TOKENS, capacity * MIN_ROOM_SHARE)) return;
  const parts = {
    checkpoint: checkpoint * scale,
    instructions: overheadTokens(via.options) * scale,
    pins: 0,
    turns: 0,
  };
  throw (
    overflow ?? new PleatError('no-room', `Compacting frees no room. ${whatFills({ ...parts, window: via.window })}`)
  );
}

async function compactPiece(
  work: Work,
  name: StrategyName,
  piece: Piece,
  retention: number,
  windowNumber: number,
): Promise<Item[]> {
  const strategy = STRATEGY_CODE[name] ?? summary;
  const items = await strategy({
    input: piece.input,
    focus: work.order.focus,
    send: (purpose, input) => send(work, purpose, input, windowNumber),
    retain: (tokens) => retainUserMessages(piece.originals, Math.min(tokens / work.scale, retention)),
  });
  // V1's server chooses what to keep, and knows nothing of a working window smaller than the model's.
  return countItems(items.filter(isRealUserMessage)) > retention ? trimRetained(items, retention) : items;
}

async function send(work: Work, purpose: Purpose, input: readonly Item[], windowNumber: number): Promise<Item[]> {
  const { services, order, route, progress, attempt } = work;
  const { provider, clock, store } = services;
  const { signal } = progress;
  const { credential } = route.via.access;
  const inputTokens = (await mapInSlices(input, countItem, signal)).reduce((sum, tokens) => sum + tokens, 0);
  const request = buildRequest({
    kind: credential.kind,
    options: route.via.options,
    input: store.attachments.toWire(input),
    purpose,
    windowNumber,
    cause: order,
  });
  const ask = (): Promise<Result> => {
    progress.report({ phase: 'requesting' });
    return purpose === 'v1'
      ? provider.compact(credential, request, signal)
      : provider.stream(credential, request, signal);
  };
  const onRetry = (): void => progress.report({ phase: 'retrying' });
  const { items, usage, cutOff } = await withRetries(ask, { clock, signal, budget: order.budget, onRetry });
  const estimate = overheadTokens(route.via.options) + inputTokens + (usage?.outputTokens ?? 0);
  recordUsage(services, route.via, usage, { purpose: 'compaction', attempt, estimate });
  if (cutOff) throw cutOff;
  return store.attachments.fromWire(items, input);
}

function savePiece(
  { services: { store, clock }, route: { via } }: Work,
  base: Checkpoint | null,
  piece: Piece,
  result: Replacement,
): Checkpoint | null {
  const { conversation } = via;
  const { identity } = via.access;
  return store.write(() => {
    // Its fingerprint must name the checkpoint that it was really made from.
    if (store.checkpoints.deepestRow(conversation, identity)?.id !== base?.id)
      throw new PleatError('conflict', CHANGED);
    store.checkpoints.dropUnapplied(conversation, 'piece', identity);
    const id = store.checkpoints.add(conversation, {
      ...result,
      anchor: piece.end.id,
      textOffset: piece.textOffset,
      state: 'piece',
      previous: base?.id ?? null,
      windowNumber: (base?.windowNumber ?? 0) + 1,
      identity,
      madeBy: null,
      inputHash: fingerprint(store, conversation, identity, piece.end.id),
      model: via.options.model.id,
      isMidTurn: false,
      tokensBefore: piece.end.totalTokens,
      tokensAfter: countItems(result.items),
      createdAt: clock.now(),
    });
    return store.checkpoints.get(id) ?? null;
  });
}
