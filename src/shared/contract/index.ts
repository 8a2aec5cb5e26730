import { type ContractRouterClient, eventIterator, oc, type } from '@orpc/contract';
import type { EngineEvent } from '../events.ts';
import { type SettingsState, settingsSchema } from '../settings.ts';
import { conversations } from './conversations.ts';
import { sidebar, projects } from './sidebar.ts';
import { drafts, attachments } from './drafts.ts';
import { transcript, reading } from './transcript.ts';
import { search } from './search.ts';
import { chat, turns } from './chat.ts';
import { compaction, analytics, hooks } from './compaction.ts';
import { pins, inspector } from './context.ts';
import { imports, dialogs, exports, backups } from './transfer.ts';
import { accounts } from './accounts.ts';
import { models } from './models.ts';
import { tools } from './tools.ts';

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
