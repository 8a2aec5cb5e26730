import type { Router } from '@orpc/server';
import type { contract } from '../../shared/contract.ts';
import { findAccess, resolve, resolveWith } from '../chat/resolve.ts';
import { describeMeter } from '../compaction/notices.ts';
import { IMPLEMENTATIONS } from '../provider/request.ts';
import { publishConversation } from '../services.ts';
import { readAttempts, readOverview } from '../store/analytics.ts';
import { citedEntryId } from '../store/recall.ts';
import { readPage } from '../store/transcript.ts';
import { type Parts, api, withWireErrors } from './base.ts';
import { checkpointRoutes, inspectorRoutes, pinRoutes } from './context.ts';
import { dataRoutes } from './data.ts';
import { draftRoutes } from './drafts.ts';
import { importRoutes } from './imports.ts';
import { modelRoutes } from './models.ts';
import { readingRoutes } from './reading.ts';
import { organisingRoutes } from './organising.ts';
import { compactedDepth, searchRoutes } from './search.ts';
import { PleatError } from '../../shared/errors.ts';
import { turnRoutes } from './turns.ts';
import { toolRoutes } from './tools.ts';

export type EngineRouter = Router<typeof contract, object>;

function conversationRoutes(parts: Parts): EngineRouter['conversations'] {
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

function transcriptRoutes(parts: Parts): EngineRouter['transcript'] {
  const { store, chat } = parts;
  return {
    page: api.transcript.page.handler(({ input }) => {
      const { id, account, transcriptMode } = store.conversations.get(input.conversation);
      const page = readPage(store, {
        ...input,
        mode: transcriptMode,
        identity: findAccess(parts, account)?.identity ?? null,
      });
      for (const row of page.rows) {
        if (row.kind === 'checkpoint') continue;
        const unsaved = chat.unsaved.text(id, row.id);
        row.text = chat.liveText(id, row.id) ?? unsaved ?? row.text;
        if (unsaved !== undefined) row.status = 'unsaved';
      }
      parts.approvals.mark(id, page.rows);
      return page;
    }),
    showVersion: api.transcript.showVersion.handler(({ input }) =>
      chat.showVersion(input.conversation, input.entry, input.index),
    ),
    reveal: api.transcript.reveal.handler(({ input: { conversation, entry } }) => {
      const { transcriptMode } = store.conversations.get(conversation);
      if (!store.branches.find(conversation, entry)) chat.showBranchOf(conversation, entry);
      const { depth } = store.branches.get(conversation, entry);
      if (transcriptMode === 'placeholder' && depth <= compactedDepth(parts, conversation)) {
        store.conversations.update(conversation, { transcriptMode: 'expanded' });
        publishConversation(parts, conversation);
      }
      return { depth };
    }),
    cited: api.transcript.cited.handler(({ input }) => citedEntryId(store, input.conversation, input.number)),
  };
}

function compactionRoutes(parts: Parts): EngineRouter['compaction'] {
  const { jobs } = parts;
  const routes = api.compaction;
  return {
    start: routes.start.handler(({ input }) => jobs.startManual(resolve(parts, input.conversation), input)),
    cancel: routes.cancel.handler(({ input }) => jobs.cancel(input.conversation)),
    choose: routes.choose.handler(({ input }) => jobs.choose(resolve(parts, input.conversation), input.choice)),
    retry: routes.retry.handler(({ input }) => jobs.retry(resolve(parts, input.conversation))),
    ...checkpointRoutes(parts),
    dismiss: routes.dismiss.handler(({ input }) => jobs.dismiss(input.conversation)),
    jobs: routes.jobs.handler(() => jobs.list()),
  };
}

function analyticsRoutes({ store }: Parts): EngineRouter['analytics'] {
  const implementations: Partial<Record<string, string>> = IMPLEMENTATIONS;
  return {
    overview: api.analytics.overview.handler(({ input }) => readOverview(store.sql, input.conversation)),
    attempts: api.analytics.attempts.handler(({ input: { conversation, before, limit } }) => {
      const found = readAttempts(store.sql, conversation, limit + 1, before);
      const attempts = found
        .slice(0, limit)
        .map((attempt) => ({ ...attempt, implementation: implementations[attempt.strategy] ?? null }));
      return { attempts, hasOlder: found.length > limit };
    }),
  };
}

function accountRoutes(parts: Parts): EngineRouter['accounts'] {
  const { accounts } = parts;
  const routes = api.accounts;
  return {
    list: routes.list.handler(() => accounts.list()),
    addKey: routes.addKey.handler(({ input, signal }) => accounts.addKey(input, signal)),
    signIn: routes.signIn.handler(({ input, signal = new AbortController().signal }) =>
      withWireErrors(accounts.signIn(input.method, signal, input.account)),
    ),
    setDefault: routes.setDefault.handler(({ input }) => accounts.setDefault(input.account)),
    remove: routes.remove.handler(({ input }) => accounts.remove(input.account)),
  };
}

export function createRouter(parts: Parts): EngineRouter {
  const { store, events, settings, chat } = parts;
  return {
    events: api.events.handler(({ signal }) => events.subscribe(signal)),
    about: api.about.handler(() => parts.about),
    conversations: conversationRoutes(parts),
    transcript: transcriptRoutes(parts),
    turns: turnRoutes(parts),
    compaction: compactionRoutes(parts),
    pins: pinRoutes(parts),
    inspector: inspectorRoutes(parts),
    analytics: analyticsRoutes(parts),
    reading: readingRoutes(parts),
    search: searchRoutes(parts),
    tools: toolRoutes(parts),
    accounts: accountRoutes(parts),
    models: modelRoutes(parts),
    ...dataRoutes(parts),
    ...organisingRoutes(parts),
    imports: importRoutes(parts),
    drafts: draftRoutes(parts),
    attachments: {
      read: api.attachments.read.handler(({ input }) => {
        const bytes = store.attachments.read(input.id);
        if (!bytes) throw new PleatError('not-found', 'That file is no longer stored.');
        return new Blob([bytes]);
      }),
    },
    chat: {
      send: api.chat.send.handler(({ input }) =>
        chat.send(input.conversation, input.text, input.replacing, input.files),
      ),
      retry: api.chat.retry.handler(({ input }) => chat.retry(input.conversation, input.entry)),
      choose: api.chat.choose.handler(({ input }) => chat.choose(input.conversation, input.choice)),
      sendOrQueue: api.chat.sendOrQueue.handler(({ input }) =>
        chat.sendOrQueue(input.conversation, input.text, input.files),
      ),
      sendQueued: api.chat.sendQueued.handler(({ input }) => chat.sendQueued(input.conversation)),
      unqueue: api.chat.unqueue.handler(({ input }) =>
        chat.unqueue(input.conversation, input.message, input.isTakenBack),
      ),
      stop: api.chat.stop.handler(({ input }) => chat.stop(input.conversation)),
    },
    hooks: {
      list: api.hooks.list.handler(() => parts.hooks.list()),
      setTrust: api.hooks.setTrust.handler(({ input }) => parts.hooks.setTrust(input.command, input.isTrusted)),
    },
    settings: {
      get: api.settings.get.handler(() => settings.read()),
      save: api.settings.save.handler(({ input }) => settings.save(input)),
    },
  };
}
