import type { AttemptStatus } from '../../shared/compaction.ts';
import { type Choice, PleatError, hasCode, toProblem } from '../../shared/errors.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import { inputMessage } from '../history/items.ts';
import { countImages, countItems } from '../history/tokens.ts';
import type { Services } from '../services.ts';
import { fingerprint } from '../store/context.ts';
import { commit, findPrepared } from './commit.ts';
import { startingPoint } from './estimate.ts';
import { CHANGED, type Replacement, type Work, fold } from './fold.ts';
import { readMeter } from './meter.ts';
import type { Order, Progress } from './order.ts';
import { tokensUpTo } from './plan.ts';
import { Recovery } from './recovery.ts';
import { type Route, chooseRoute, fallBack, forgetRefusal, isNative, needsModel } from './route.ts';

/**
 * The skeleton that every strategy runs in. Returns the checkpoint that it applied, or null for one prepared ahead.
 * Each route that it tries is recorded as an attempt.
 */
export async function runJob(services: Services, firstOrder: Order, progress: Progress): Promise<Checkpoint | null> {
  const { store, clock } = services;
  const { effective } = firstOrder;
  const { conversation } = effective;
  const recovery = new Recovery(services);
  let revision = store.conversations.revision(conversation);
  let hasAskedHooks = false;

  for (let order = firstOrder; ;) {
    const route = chooseRoute(services, order);
    progress.report({ strategy: route.strategy });
    const meter = readMeter(services, effective);
    const attempt = store.attempts.start(conversation, {
      ...order,
      strategy: route.strategy,
      model: route.via.options.model.id,
      identity: effective.access.identity,
      window: meter.checkpointId,
      tokensBefore: meter.total,
      startedAt: clock.now(),
    });
    const finish = (status: AttemptStatus, error?: unknown): void =>
      store.attempts.finish(attempt, status, clock.now(), error === undefined ? null : toProblem(error).message);

    try {
      if (!hasAskedHooks) {
        hasAskedHooks = true;
        await askHooks(services, order, progress);
      }
      await prepare({ services, order, route, progress, attempt, scale: meter.scale });
      if (order.trigger === 'ahead') {
        finish('prepared');
        return null;
      }
      const checkpoint = commit(services, effective, () => {
        progress.signal.throwIfAborted();
        if (store.conversations.revision(conversation) !== revision) throw new PleatError('conflict', CHANGED);
      });
      finish('completed');
      return checkpoint;
    } catch (error) {
      if (progress.signal.aborted) {
        finish(hasCode(progress.signal.reason, 'interrupted') ? 'interrupted' : 'cancelled');
        throw error;
      }
      if (hasCode(error, 'hook-stopped')) {
        finish('interrupted', error);
        throw error;
      }
      finish(hasCode(error, 'conflict') ? 'conflict' : 'failed', error);
      const wasUnchanged = store.conversations.revision(conversation) === revision;
      if (hasCode(error, 'encrypted-rejected') && wasUnchanged && recovery.shed(route.via)) {
        revision = store.conversations.revision(conversation);
        // Unasked work goes back to its turn, which weighs the larger job that this has become.
        if (order.trigger === 'manual') continue;
        throw new PleatError(
          'rebuilding',
          'The server could not read an encrypted item, so the context is being rebuilt.',
        );
      }
      const next = fallBack(services, order, route, error);
      if (!next)
        throw error instanceof PleatError ? error.offering(...choicesAfter(services, order, route, error)) : error;
      progress.note(next.note);
      order = next.order;
    }
  }
}

/** Throws when the job must not go on after its PreCompact hooks. */
async function askHooks(
  { hooks, store }: Services,
  { effective, trigger, anchor }: Order,
  progress: Progress,
): Promise<void> {
  const running = hooks.run('PreCompact', { effective, trigger, anchor: anchor.id, progress });
  const stopReason = await running;
  progress.signal.throwIfAborted();
  if (stopReason) throw new PleatError('hook-stopped', `A hook stopped the compaction: ${stopReason}`);
  if (!store.branches.find(effective.conversation, anchor.id)) throw new PleatError('conflict', CHANGED);
  if (running) progress.report({ phase: 'preparing' });
}

/** Makes the replacement and stores it unapplied, so that a failed commit wastes nothing. */
async function prepare(work: Work): Promise<void> {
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
  const skippedMessages = order.anchor.totalMessages - (kept?.messages ?? 0);
  const gap = inputMessage('developer', `${skippedMessages} messages of this conversation are left out here, unread.`);
  return { strategy: 'skip', items: [...(kept?.items ?? []), gap], cuts: { skippedMessages } };
}

function choicesAfter(services: Services, { effective }: Order, { strategy, via }: Route, error: PleatError): Choice[] {
  if (error.code === 'conflict') return findPrepared(services, effective) ? ['apply-anyway'] : [];
  if (error.choices) return error.code === 'request-budget' ? error.choices : [];
  const choices: Choice[] = [];
  if (via.options.model.id !== effective.options.model.id && error.code !== 'network')
    choices.push('conversation-model');
  if (
    isNative(strategy) &&
    hasCode(error, 'invalid-result', 'invalid-request', 'unsupported', 'cut-stream', 'server')
  ) {
    choices.push('summary');
  }
  return choices;
}
