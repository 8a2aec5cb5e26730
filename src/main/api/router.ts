import { accountRoutes } from './accounts.ts';
import { type EngineRouter, type Parts, api } from './base.ts';
import { chatRoutes, turnRoutes } from './chat.ts';
import { analyticsRoutes, compactionRoutes, hookRoutes } from './compaction.ts';
import { inspectorRoutes, pinRoutes } from './context.ts';
import { conversationRoutes } from './conversations.ts';
import { attachmentRoutes, draftRoutes } from './drafts.ts';
import { modelRoutes } from './models.ts';
import { searchRoutes } from './search.ts';
import { sidebarRoutes } from './sidebar.ts';
import { toolRoutes } from './tools.ts';
import { readingRoutes, transcriptRoutes } from './transcript.ts';
import { dataRoutes, importRoutes } from './transfer.ts';

export function createRouter(parts: Parts): EngineRouter {
  const { events, settings } = parts;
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
    ...sidebarRoutes(parts),
    imports: importRoutes(parts),
    drafts: draftRoutes(parts),
    hooks: hookRoutes(parts),
    chat: chatRoutes(parts),
    attachments: attachmentRoutes(parts),
    settings: {
      get: api.settings.get.handler(() => settings.read()),
      save: api.settings.save.handler(({ input }) => settings.save(input)),
    },
  };
}
