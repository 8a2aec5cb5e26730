import type { PlanLimit } from '../../shared/models.ts';
import { quoteModels } from '../chat/inspector/forecast.ts';
import { findAccess, resolveWith } from '../chat/resolve.ts';
import { limitsKey } from '../provider/limits.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function modelRoutes(parts: Parts): EngineRouter['models'] {
  const { accounts, models, store, clock } = parts;
  const routes = api.models;
  return {
    list: routes.list.handler(async ({ input }) => {
      const access = findAccess(parts, input.account);
      if (access) await models.discover(access);
      const listed = models.list(access);
      const others = [...new Set(input.also)].filter((id) => !listed.some((model) => model.id === id));
      return [...listed, ...others.map((id) => models.get(access, id))];
    }),
    refresh: routes.refresh.handler(({ input }) => models.refresh(accounts.access(input.account))),
    forgetOverflow: routes.forgetOverflow.handler(({ input }) =>
      models.forgetOverflow(findAccess(parts, input.account), input.model),
    ),
    limits: routes.limits.handler(({ input }) => {
      const access = findAccess(parts, input.account);
      const limits = access && store.meta.get<PlanLimit[]>(limitsKey(access.account.id));
      return limits?.filter(({ resetsAt }) => (resetsAt ?? Infinity) > clock.now()) ?? [];
    }),
    quotes: routes.quotes.handler(({ input }) => {
      const conversation = store.conversations.get(input.conversation);
      return quoteModels(parts, resolveWith(parts, conversation, findAccess(parts, conversation.account)));
    }),
    spend: routes.spend.handler(({ input }) => store.usage.total(input.conversation) ?? null),
  };
}
