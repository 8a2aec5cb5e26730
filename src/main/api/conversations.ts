import { PleatError } from '../../shared/errors.ts';
import { findAccess, resolveWith } from '../chat/resolve.ts';
import { describeMeter } from '../compaction/notices.ts';
import { publishConversation } from '../services.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function conversationRoutes(parts: Parts): EngineRouter['conversations'] {
  const { store, events, clock, accounts, chat, jobs } = parts;
  const routes = api.conversations;
  return {
    list: routes.list.handler(({ input }) => store.conversations.list(input.limit)),
    get: routes.get.handler(({ input }) => store.conversations.get(input.conversation)),
    create: routes.create.handler(({ input }) => {
      const conversation = store.conversations.create(clock.now(), {
        ...input,
        account: input.account ?? accounts.defaultId(),
      });
      events.publish({ type: 'conversation', conversation });
      return conversation;
    }),
    update: routes.update.handler(({ input: { conversation, changes } }) => {
      store.write(() => {
        store.conversations.update(store.conversations.get(conversation).id, changes);
        if (changes.title) store.conversations.claimTitle(conversation);
      });
      publishConversation(parts, conversation);
      events.publish({ type: 'history', conversation });
    }),
    delete: routes.delete.handler(async ({ input: { conversation } }) => {
      store.conversations.markDeleted(conversation);
      jobs.cancel(conversation, new PleatError('interrupted', 'Deleted'));
      jobs.dismiss(conversation);
      events.publish({ type: 'conversation-deleted', conversation });
      await chat.stop(conversation);
      parts.upkeep.purgeAfterLapse(conversation);
    }),
    undoDelete: routes.undoDelete.handler(({ input: { conversation } }) => {
      store.conversations.undoDelete(conversation);
      publishConversation(parts, conversation);
    }),
    meter: routes.meter.handler(({ input }) => {
      const chosen = {
        id: '',
        ...(input.conversation && store.conversations.get(input.conversation)),
        ...input.options,
      };
      return describeMeter(parts, resolveWith(parts, chosen, findAccess(parts, chosen.account)));
    }),
  };
}
