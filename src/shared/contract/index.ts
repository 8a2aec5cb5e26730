import { type ContractRouterClient, eventIterator, oc, type } from '@orpc/contract';
import type { EngineEvent } from '../events.ts';
import { type SettingsState, settingsSchema } from '../settings.ts';
import { accounts } from './accounts.ts';
import { chat, turns } from './chat.ts';
import { analytics, compaction, hooks } from './compaction.ts';
import { inspector, pins } from './context.ts';
import { conversations } from './conversations.ts';
import { attachments, drafts } from './drafts.ts';
import { models } from './models.ts';
import { search } from './search.ts';
import { projects, sidebar } from './sidebar.ts';
import { tools } from './tools.ts';
import { reading, transcript } from './transcript.ts';
import { backups, dialogs, exports, imports } from './transfer.ts';

/**
 * Every call that the renderer can make. A failed call rejects with an ORPCError whose `data` is a Problem.
 * The renderer imports only types from this folder, which keeps zod out of its bundle.
 */
export const contract = {
  events: oc.output(eventIterator(type<EngineEvent>())),
  about: oc.output(type<{ version: string; dataFolder: string; isDemo: boolean }>()),
  settings: {
    get: oc.output(type<SettingsState>()),
    /** Replaces the whole file. */
    save: oc.input(settingsSchema),
  },
  conversations,
  sidebar,
  projects,
  drafts,
  attachments,
  transcript,
  reading,
  search,
  chat,
  turns,
  compaction,
  analytics,
  hooks,
  pins,
  inspector,
  imports,
  dialogs,
  exports,
  backups,
  accounts,
  models,
  tools,
};

export type Client = ContractRouterClient<typeof contract>;
