import { hasCode } from '../../shared/errors.ts';
import { effectiveOf } from '../chat/inspector/inspection.ts';
import { resolve, viewOf } from '../chat/resolve.ts';
import { planManualAnchor, rangeUpTo } from '../compaction/plan.ts';
import { type View, editSummary, restore, undo } from '../compaction/undo.ts';
import { IMPLEMENTATIONS } from '../provider/request.ts';
import { readAttempts, readOverview } from '../store/analytics.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function compactionRoutes(parts: Parts): EngineRouter['compaction'] {
  const { store, clock, events, jobs } = parts;
  const routes = api.compaction;
  const change = (conversation: string, write: (view: View) => void): void => {
    jobs.overrule(conversation, () => write(viewOf(parts, conversation)));
    events.publish({ type: 'history', conversation });
  };
  return {
    start: routes.start.handler(({ input }) => jobs.startManual(resolve(parts, input.conversation), input)),
    cancel: routes.cancel.handler(({ input }) => jobs.cancel(input.conversation)),
    choose: routes.choose.handler(({ input }) => jobs.choose(resolve(parts, input.conversation), input.choice)),
    retry: routes.retry.handler(({ input }) => jobs.retry(resolve(parts, input.conversation))),
    plan: routes.plan.handler(({ input: { conversation, upTo } }) => {
      const effective = effectiveOf(parts, conversation);
      try {
        return rangeUpTo(store, effective, planManualAnchor(store, effective, { upTo, isFresh: false }));
      } catch (error) {
        if (hasCode(error, 'nothing-to-compact', 'not-found')) return null;
        throw error;
      }
    }),
    undo: routes.undo.handler(({ input }) => change(input.conversation, (view) => undo(store, view, input.checkpoint))),
    restore: routes.restore.handler(({ input }) =>
      change(input.conversation, (view) => restore(store, view, input.checkpoint)),
    ),
    editSummary: routes.editSummary.handler(({ input }) =>
      change(input.conversation, (view) => editSummary(store, view, input.checkpoint, input.text, clock.now())),
    ),
    dismiss: routes.dismiss.handler(({ input }) => jobs.dismiss(input.conversation)),
    jobs: routes.jobs.handler(() => jobs.list()),
  };
}

export function analyticsRoutes({ store }: Parts): EngineRouter['analytics'] {
  const implementations: Partial<Record<string, string>> = IMPLEMENTATIONS;
  return {
    overview: api.analytics.overview.handler(({ input }) => readOverview(store, input.conversation)),
    attempts: api.analytics.attempts.handler(({ input: { conversation, before, limit } }) => {
      const found = readAttempts(store.sql, conversation, limit + 1, before);
      const attempts = found
        .slice(0, limit)
        .map((attempt) => ({ ...attempt, implementation: implementations[attempt.strategy] ?? null }));
      return { attempts, hasOlder: found.length > limit };
    }),
  };
}

export function hookRoutes({ hooks }: Parts): EngineRouter['hooks'] {
  return {
    list: api.hooks.list.handler(() => hooks.list()),
    setTrust: api.hooks.setTrust.handler(({ input }) => hooks.setTrust(input.command, input.isTrusted)),
  };
}
