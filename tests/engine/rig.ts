import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { expect, onTestFinished } from 'vitest';
import type { Keychain } from '../../src/main/accounts/keychain.ts';
import { type Engine, startEngine } from '../../src/main/engine.ts';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { type Store, openStore } from '../../src/main/store/store.ts';
import type { Tool } from '../../src/main/tools/tool.ts';
import type { SignInMethod } from '../../src/shared/accounts.ts';
import type { Job } from '../../src/shared/compaction.ts';
import type { Client } from '../../src/shared/contract/index.ts';
import type { EngineEvent } from '../../src/shared/events.ts';
import type { Settings } from '../../src/shared/settings.ts';
import type { EntryRow } from '../../src/shared/transcript.ts';
import { type Options, type Request, type Simulator, startSimulator, textOf } from '../simulator/index.ts';
import { TestClock } from './test-clock.ts';

export interface RigOptions {
  /** The default is the environment's API key. */
  account?: 'api-key' | 'codex' | 'chatgpt' | 'none';
  settings?: Settings;
  /** The window of the simulator and of the app alike. */
  window?: number;
  simulator?: Options;
  tools?: Tool[];
  /** The default outlasts restarts without touching the system's. */
  keychain?: Keychain;
  environment?: Record<string, string | undefined>;
  fetch?: typeof fetch;
}

export function memoryKeychain(): Keychain {
  const secrets = new Map<string, string>();
  return {
    get: async (name) => secrets.get(name) ?? null,
    set: async (name, secret) => void secrets.set(name, secret),
    delete: async (name) => void secrets.delete(name),
  };
}

/** The real engine on a scratch data folder, talking to the simulator. */
export class Rig {
  readonly dataFolder = mkdtempSync(join(tmpdir(), 'pleat-'));
  readonly clock = new TestClock();
  readonly events: EngineEvent[] = [];
  readonly sim: Simulator;
  api!: Client;
  /** A second connection, to look at what is on disk. */
  store!: Store;
  #options: RigOptions;
  #engine: Engine | undefined;
  #subscription = new AbortController();
  readonly #waiters = new Set<(event: EngineEvent) => void>();

  constructor(sim: Simulator, options: RigOptions) {
    this.sim = sim;
    this.#options = { keychain: memoryKeychain(), ...options };
  }

  get environment() {
    const { sim } = this;
    const hasKey = (this.#options.account ?? 'api-key') === 'api-key';
    return {
      PLEAT_API_URL: sim.apiUrl,
      PLEAT_CODEX_URL: sim.codexUrl,
      PLEAT_AUTH_URL: sim.issuerUrl,
      ...(hasKey && { OPENAI_API_KEY: sim.apiKey, OPENAI_BASE_URL: sim.apiUrl }),
      ...this.#options.environment,
    };
  }

  async start(changes: RigOptions = {}) {
    const { keychain, tools, fetch = globalThis.fetch } = (this.#options = { ...this.#options, ...changes });
    const { dataFolder, clock, environment } = this;
    this.#engine = startEngine({ dataFolder, version: '0.0.0', fetch, environment, clock, keychain, tools });
    this.api = createRouterClient(this.#engine.router);
    this.store ??= openStore(dataFolder, 'command');
    this.#subscription = new AbortController();
    const events = await this.api.events(undefined, { signal: this.#subscription.signal });
    await events.next();
    void (async () => {
      for await (const event of events) this.#hear(event);
    })();
  }

  flush() {
    return this.#engine!.flush();
  }

  async quit() {
    await this.#engine?.close();
    this.#engine = undefined;
    await this.drain();
    this.#subscription.abort();
  }

  async restart(changes?: RigOptions) {
    await this.quit();
    await this.start(changes);
  }

  async close() {
    await this.quit();
    this.store.close();
    await this.sim.close();
    rmSync(this.dataFolder, { recursive: true, force: true });
  }

  /** Lets the events published so far arrive. */
  drain() {
    return new Promise((resolve) => setImmediate(resolve));
  }

  /** The next event that passes the test. */
  next<T extends EngineEvent['type']>(type: T, test: (event: EngineEvent & { type: T }) => unknown = () => true) {
    return new Promise<EngineEvent & { type: T }>((resolve) => {
      const waiter = (event) => {
        if (event.type !== type || !test(event)) return;
        this.#waiters.delete(waiter);
        resolve(event);
      };
      this.#waiters.add(waiter);
    });
  }

  writeSettings(settings: Settings) {
    const contextWindow = this.#options.window;
    writeFileSync(join(this.dataFolder, 'settings.json'), JSON.stringify({ contextWindow, ...settings }));
  }

  async signIn(method: SignInMethod = 'codex-browser') {
    for await (const step of await this.api.accounts.signIn({ method })) {
      if (step.step === 'done') return step.account;
      await (await fetch(step.url)).text();
    }
    throw new Error('The sign-in ended without an account');
  }

  /** It has a title, so that no request is made for one. */
  async create(options = {}) {
    const { id } = await this.api.conversations.create(options);
    await this.api.conversations.update({ conversation: id, changes: { title: 'Test' } });
    return id;
  }

  /** A conversation whose turns were written straight to the store. */
  async seed(turns: number, textOfTurn = (turn: number) => [`question ${turn}`, `answer ${turn}`]) {
    const conversation = await this.create();
    const createdAt = this.clock.now();
    this.store.write(() => {
      for (let turn = 1; turn <= turns; turn++) {
        const [question, answer] = textOfTurn(turn);
        this.store.entries.add(conversation, { item: inputMessage('user', question), createdAt });
        this.store.entries.add(conversation, { item: assistantMessage(answer), createdAt });
      }
    });
    return conversation;
  }

  async texts(conversation: string) {
    return (await this.messages(conversation)).map(({ text }) => text);
  }

  async replyEnded(conversation: string) {
    while ((await this.api.conversations.get({ conversation })).isReplying) {
      await this.next('conversation', (event) => event.conversation.id === conversation);
    }
    return this.api.conversations.get({ conversation });
  }

  /** Sends a message, and returns the whole reply's text. */
  async say(conversation: string, text: string) {
    expect(await this.trySay(conversation, text)).toBeNull();
    return (await this.messages(conversation, 1)).at(-1)?.text;
  }

  /** Sends a message, and returns how the turn failed. */
  async trySay(conversation: string, text: string) {
    await this.api.chat.send({ conversation, text });
    return (await this.replyEnded(conversation)).failure;
  }

  async job(conversation: string) {
    return (await this.api.compaction.jobs()).find((job) => job.conversation === conversation);
  }

  async jobEnded(conversation: string): Promise<Job | undefined> {
    while ((await this.job(conversation))?.status === 'running') await this.next('job');
    return this.job(conversation);
  }

  async compact(conversation: string, options = {}) {
    await this.api.compaction.start({ conversation, ...options });
    return this.jobEnded(conversation);
  }

  async rows(conversation: string, limit = 500) {
    return (await this.api.transcript.page({ conversation, limit })).rows;
  }

  async messages(conversation: string, limit?: number) {
    const rows = await this.rows(conversation, limit);
    return rows.filter((row) => row.kind === 'user' || row.kind === 'assistant') as EntryRow[];
  }

  /** Everything that a compaction which fails or is cancelled must leave alone. */
  history(conversation: string) {
    return {
      revision: this.store.conversations.revision(conversation),
      entries: this.store.entries.range(conversation, 0),
      checkpoints: this.store.checkpoints.rows(conversation, 0, Number.MAX_SAFE_INTEGER),
    };
  }

  /** The bytes of every file in the data folder. Reading drops this process's locks on them, so do it last. */
  disk() {
    return readdirSync(this.dataFolder, { recursive: true, withFileTypes: true })
      .filter((file) => file.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'))
      .join('');
  }

  #hear(event: EngineEvent) {
    this.events.push(event);
    // A back-off passes at once.
    const isBackingOff =
      (event.type === 'job' && event.job.status === 'running' && event.job.phase === 'retrying') ||
      (event.type === 'conversation' && /again|Reconnecting/.test(event.conversation.waitingFor ?? ''));
    if (isBackingOff) this.clock.advance(1000);
    for (const waiter of this.#waiters) waiter(event);
  }
}

/** The caller closes it. */
export async function openRig(options: RigOptions = {}) {
  const rig = new Rig(await startSimulator({ contextWindow: options.window, ...options.simulator }), options);
  rig.writeSettings(options.settings ?? {});
  await rig.start();
  if (options.account === 'codex') await rig.signIn();
  if (options.account === 'chatgpt') await rig.signIn('chatgpt');
  return rig;
}

/** It closes with the test, which fails if the simulator found a request malformed. */
export async function startRig(options: RigOptions = {}) {
  const rig = await openRig(options);
  onTestFinished(async () => {
    await rig.close();
    expect(rig.sim.malformed.map((request) => request.refusal)).toEqual([]);
  });
  return rig;
}

/** A request's input as short strings, without the initial context. */
export function outline(request: Request | undefined) {
  return (request?.body.input ?? [])
    .filter((item) => item.role !== 'developer')
    .map((item) => (item.role ? `${item.role}: ${textOf(item)}` : item.type));
}

/** Each way of compacting natively, with the account that uses it. */
export const NATIVE = [
  { kind: 'v1', account: 'api-key' },
  { kind: 'v2', account: 'codex' },
] as const;
