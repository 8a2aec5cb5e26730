import { explainStorage } from '../shared/errors.ts';
import { Accounts } from './accounts/accounts.ts';
import { readEndpoints } from './accounts/endpoints.ts';
import { type Keychain, NO_KEYCHAIN, systemKeychain } from './accounts/keychain.ts';
import type { EngineRouter } from './api/base.ts';
import { createRouter } from './api/router.ts';
import { Chat } from './chat/chat.ts';
import { Deleting } from './chat/deleting.ts';
import { settleInterrupted } from './chat/interruptions.ts';
import { Hooks } from './compaction/hooks/hooks.ts';
import { Jobs } from './compaction/jobs.ts';
import { Provider } from './provider/client.ts';
import { limitsKey } from './provider/limits.ts';
import { Models } from './provider/models.ts';
import { type Clock, systemClock } from './runtime/clock.ts';
import { Events } from './runtime/events.ts';
import { Searcher } from './search/searcher.ts';
import type { Services } from './services.ts';
import { SettingsFile } from './settings/file.ts';
import { AccountTable } from './store/accounts.ts';
import { discardAbandoned } from './store/importing.ts';
import { type Store, openStore } from './store/store.ts';
import { Approvals } from './tools/approvals.ts';
import { childEnvironment } from './tools/child-environment.ts';
import { McpServers } from './tools/mcp/servers.ts';
import { recallTool } from './tools/recall.ts';
import type { Tool } from './tools/tool.ts';
import { Backups } from './transfer/backups.ts';
import { Exports, type FileDialogs } from './transfer/exports.ts';
import { Imports } from './transfer/import/imports.ts';
import { Upkeep } from './upkeep.ts';

export interface EngineOptions {
  dataFolder: string;
  version: string;
  fetch: typeof fetch;
  /** The process's variables: the environment account, endpoint overrides, PLEAT_DEMO. */
  environment: Record<string, string | undefined>;
  clock?: Clock;
  keychain?: Keychain;
  dialogs?: FileDialogs;
  /** Offered besides recall. */
  tools?: readonly Tool[];
}

export interface Engine {
  router: EngineRouter;
  /** Writes the text that is only in memory, and names what the disk refuses, which `close` would lose. */
  flush(): string[];
  /** Stops turns and jobs, keeps what they had, and lets go of the data folder. */
  close(): Promise<void>;
}

/** Takes the data folder's lock, or throws a PleatError that says why it cannot. */
export function startEngine(options: EngineOptions): Engine {
  const store = openStore(options.dataFolder, 'host');
  try {
    return assemble(store, options);
  } catch (error) {
    store.close();
    throw explainStorage(error);
  }
}

function createServices(store: Store, searcher: Searcher, options: EngineOptions): Services {
  const {
    dataFolder,
    version,
    fetch,
    environment,
    clock = systemClock,
    keychain = environment.PLEAT_KEYCHAIN === 'off' ? NO_KEYCHAIN : systemKeychain(),
    tools = [],
  } = options;
  const events = new Events();
  const settings = new SettingsFile(dataFolder, () => events.publish({ type: 'settings' }));
  const provider = new Provider(fetch, version, clock, (account, limits) => store.meta.set(limitsKey(account), limits));
  const models = new Models({
    provider,
    meta: store.meta,
    settings,
    apiUrl: readEndpoints(environment).api,
    onChange: () => events.publish({ type: 'accounts' }),
  });
  const accounts = new Accounts({
    table: new AccountTable(store.sql),
    keychain,
    fetch,
    clock,
    environment,
    checkKey: (credential, signal) => provider.checkKey(credential, signal),
    onChange: () => events.publish({ type: 'accounts' }),
  });
  const hooks = new Hooks(store, clock, dataFolder, environment);
  const mcp = new McpServers(dataFolder, {
    version,
    fetch,
    clock,
    env: childEnvironment(environment),
    meta: store.meta,
    onChange: () => events.publish({ type: 'tools' }),
  });
  return {
    store,
    clock,
    events,
    settings,
    provider,
    models,
    accounts,
    hooks,
    mcp,
    approvals: new Approvals(),
    tools: [recallTool(store, clock, searcher), ...tools],
  };
}

function assemble(store: Store, options: EngineOptions): Engine {
  const { dataFolder, version, fetch, environment, dialogs } = options;
  const searcher = new Searcher(dataFolder, options.clock ?? systemClock);
  const services = createServices(store, searcher, options);
  const { events, models, accounts, mcp } = services;
  const jobs = new Jobs(services);
  const chat = new Chat(services, jobs);
  settleLeftovers(services, dataFolder);
  const upkeep = new Upkeep(services);
  const deleting = new Deleting(services, jobs, (holder) => upkeep.purgeAfterLapse(holder));
  const imports = new Imports(dataFolder, () => {
    events.publish({ type: 'reset' });
    upkeep.purge();
  });
  const exports = new Exports(services, dataFolder, dialogs);
  const backups = new Backups(services, dataFolder, {
    async stop() {
      deleting.forget();
      await imports.cancel();
      await Promise.all([chat.stopAll(), jobs.close()]);
      await searcher.close();
      for (const { conversation } of jobs.list()) jobs.dismiss(conversation);
    },
    settle() {
      settleLeftovers(services, dataFolder);
      upkeep.purge();
    },
  });
  const about = { version, dataFolder, isDemo: environment.PLEAT_DEMO === '1' };

  return {
    router: createRouter({
      ...services,
      chat,
      deleting,
      jobs,
      searcher,
      imports,
      exports,
      backups,
      dialogs,
      about,
      fetch,
      upkeep,
    }),
    flush: () => chat.flush(),
    async close() {
      models.close();
      deleting.forget();
      await Promise.all([exports.close(), backups.close()]);
      await Promise.all([chat.close(), jobs.close(), imports.close()]);
      await Promise.all([accounts.close(), mcp.close(), searcher.close()]);
      upkeep.close();
      store.close();
    },
  };
}

/** Closes what was under way when the database was last written, at a launch or after a restore. */
function settleLeftovers(services: Services, dataFolder: string): void {
  settleInterrupted(services);
  discardAbandoned(services.store, dataFolder);
  services.store.conversations.lapseDeleted();
  services.store.attachments.abandon();
}
