import type { Accounts } from './accounts/accounts.ts';
import type { Hooks } from './compaction/hooks/hooks.ts';
import type { Provider } from './provider/client.ts';
import type { Models } from './provider/models.ts';
import type { Clock } from './runtime/clock.ts';
import type { Events } from './runtime/events.ts';
import type { SettingsFile } from './settings/file.ts';
import type { Store } from './store/store.ts';
import type { Approvals } from './tools/approvals.ts';
import type { McpServers } from './tools/mcp/servers.ts';
import type { Tool } from './tools/tool.ts';

/** What turns and jobs are built from. */
export interface Services {
  store: Store;
  clock: Clock;
  events: Events;
  settings: SettingsFile;
  provider: Provider;
  models: Models;
  accounts: Accounts;
  hooks: Hooks;
  tools: readonly Tool[];
  mcp: McpServers;
  approvals: Approvals;
}

export function publishConversation({ store, events }: Services, id: string): void {
  const conversation = store.conversations.find(id);
  if (conversation) events.publish({ type: 'conversation', conversation });
}

/** For a change to both the transcript and the conversation's own fields. */
export function publishHistory(services: Services, conversation: string): void {
  services.events.publish({ type: 'history', conversation });
  publishConversation(services, conversation);
}
