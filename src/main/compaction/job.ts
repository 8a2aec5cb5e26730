import type { AttemptStatus } from '../../shared/compaction.ts';
import { type Choice, PleatError, hasCode, toProblem } from '../../shared/errors.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import type { Services } from '../services.ts';
import { commit, findPrepared } from './commit.ts';
import { CHANGED } from './fold.ts';
import { readMeter } from './meter.ts';
import type { Order, Progress } from './order.ts';
import { prepare } from './prepare.ts';
import { shedEncrypted } from './recovery.ts';
import { type Route, chooseRoute, fallBack, isNative } from './route.ts';

/**
 * The skeleton that every strategy runs in. Returns the checkpoint that it applied, or null for one prepared ahead.
 * Each route that it tries is recorded as an attempt.
 */
export async function runJob(services: Services, firstOrder: Order, progress: Progress): Promise<Checkpoint | null> {
  const { store, clock } = services;
  const { effective } = firstOrder;
  const { conversation } = effective;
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
      if (hasCode(error, 'encrypted-rejected') && wasUnchanged && shedEncrypted(services, route.via)) {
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
