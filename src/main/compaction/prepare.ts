import { addCuts } from '../history/checkpoints.ts';
import { inputMessage } from '../history/items.ts';
import { countImages, countItems } from '../history/tokens.ts';
import { fingerprint } from '../store/context.ts';
import { startingPoint } from './estimate.ts';
import { type Replacement, type Work, fold } from './fold.ts';
import { tokensUpTo } from './plan.ts';
import { forgetRefusal, isNative, needsModel } from './route.ts';

/** Makes the replacement and stores it unapplied, so that a failed commit wastes nothing. */
export async function prepare(work: Work): Promise<void> {
  const { services, order, route, scale } = work;
  const { store, clock } = services;
  const { effective, anchor } = order;
  const { conversation } = effective;
  const { identity } = effective.access;
  const base = store.checkpoints.deepest(conversation, identity);
  const inputHash = fingerprint(store, conversation, identity, anchor.id);
  const tokensBefore = Math.round(tokensUpTo(store, effective, anchor) * scale);

  const { strategy, items, cuts } = needsModel(route.strategy) ? await fold(work) : withoutModel(work);
  work.progress.signal.throwIfAborted();
  work.progress.report({ phase: 'saving' });
  const maker = route.via.access.identity;
  store.write(() => {
    forgetRefusal(services, route);
    store.checkpoints.dropUnapplied(conversation, 'prepared', identity);
    const tokensAfter = Math.round(countItems(items) * scale);
    const checkpoint = store.checkpoints.add(conversation, {
      anchor: anchor.id,
      state: 'prepared',
      previous: base?.id ?? null,
      windowNumber: (base?.windowNumber ?? 0) + 1,
      // A skip is this account's stopgap, and must not displace another's real checkpoint.
      identity: isNative(strategy) || strategy === 'skip' ? identity : null,
      madeBy: maker === identity ? null : maker,
      inputHash,
      strategy,
      model: route.via.options.model.id,
      isMidTurn: order.phase === 'mid_turn' && strategy !== 'skip',
      textOffset: 0,
      tokensBefore,
      tokensAfter,
      cuts,
      createdAt: clock.now(),
      items,
    });
    const retainedImages = items.reduce((sum, item) => sum + countImages(item), 0);
    store.attempts.setResult(work.attempt, { checkpoint, freedTokens: tokensBefore - tokensAfter, retainedImages });
  });
}

function withoutModel({ services, order, route }: Work): Replacement {
  if (route.strategy === 'fresh') return { strategy: 'fresh', items: [], cuts: {} };
  const start = startingPoint(services, order, route);
  // What is already folded stays, unless it was made for a much larger window.
  const kept = start && countItems(start.items) < order.effective.window / 3 ? start : null;
  const { branches } = services.store;
  // A turn that was folded only in part counts as skipped.
  const folded = kept?.textOffset
    ? branches.endOfTurnBefore(branches.place(kept.anchor))?.totalMessages
    : kept?.messages;
  const skippedMessages = order.anchor.totalMessages - (folded ?? 0);
  const cuts = addCuts(kept?.state === 'piece' ? kept.cuts : {}, { skippedMessages });
  const gap = inputMessage('developer', `${skippedMessages} messages of this conversation are left out here, unread.`);
  return { strategy: 'skip', items: [...(kept?.items ?? []), gap], cuts };
}
