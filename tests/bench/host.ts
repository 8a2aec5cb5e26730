// The built web host in a process of its own, driven through the contract as the page drives it.
import { type ChildProcessWithoutNullStreams, fork } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { WebSocket } from 'ws';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { countText } from '../../src/main/history/tokens.ts';
import { openStore } from '../../src/main/store/store.ts';
import { RPC_PATH } from '../../src/shared/bridge.ts';
import type { Client } from '../../src/shared/contract/index.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import type { Settings } from '../../src/shared/settings.ts';
import { LAUNCHER, end } from '../e2e/hosts/host.ts';
import { printedUrl } from '../e2e/hosts/web.ts';
import { type Simulator, startSimulator } from '../simulator/index.ts';
import { type CorpusName, copyCorpus } from './corpus.ts';
import { atMost, ms, timed } from './report.ts';

const STALL_MS = 50;
const TYPING_MS = 250;
const FRAME_BYTES = 128 * 1024;

/** All in milliseconds: how long it took, the main thread's longest stall, and the CPU time of its longest turn. */
export interface Sample {
  time: number;
  wall: number;
  cpu: number;
}

export const STALL_HEADINGS = ['Longest stall', 'Longest task, CPU'];
export const stallCells = (samples: Sample[]) => [
  atMost(STALL_MS, Math.max(...samples.map(({ wall }) => wall)), ms),
  ms(Math.max(...samples.map(({ cpu }) => cpu))),
];

/** Sends a file in frames, as a browser does. Node's own socket sends one, which the host must unmask in one task. */
class FramingSocket extends WebSocket {
  override send(data) {
    if (typeof data === 'string') return super.send(data);
    const bytes = new Uint8Array(data);
    for (let at = 0; at < bytes.length; at += FRAME_BYTES)
      super.send(bytes.subarray(at, at + FRAME_BYTES), { fin: at + FRAME_BYTES >= bytes.length });
  }
}

export class Host {
  readonly dataFolder: string;
  conversation: string;
  api!: Client;
  sim!: Simulator;
  #child!: ChildProcessWithoutNullStreams;
  readonly #events = new EventEmitter();

  constructor(corpus: CorpusName) {
    ({ dataFolder: this.dataFolder, conversation: this.conversation } = copyCorpus(corpus));
  }

  async start(settings: Settings = {}) {
    writeFileSync(join(this.dataFolder, 'settings.json'), JSON.stringify(settings));
    // A real tokenizer would take longer than what is being timed.
    const sim = (this.sim = await startSimulator({ contextWindow: 922_000, countTokens: countText }));
    const env = { ...isolatedEnvironment(this.dataFolder), OPENAI_API_KEY: sim.apiKey, OPENAI_BASE_URL: sim.apiUrl };
    const execArgv = ['--expose-gc', '--import', import.meta.resolve('./probe.js')];
    this.#child = fork(LAUNCHER, ['web'], { env, execArgv, silent: true }) as ChildProcessWithoutNullStreams;
    const { host, search } = new URL(await printedUrl(this.#child));
    const websocket = new FramingSocket(`ws://${host}${RPC_PATH}${search}`);
    await once(websocket, 'open');
    this.api = createORPCClient(new RPCLink({ websocket }));
    const events = await this.api.events();
    await events.next();
    (async () => {
      for await (const event of events) this.#events.emit(event.type, event);
    })().catch(() => {});
    return this;
  }

  async stop() {
    await end(this.#child, 'SIGTERM');
    await this.sim.close();
  }

  /** One of the questions in probe.js. */
  async ask(question: string) {
    this.#child.send(question);
    return (await once(this.#child, 'message'))[0].answer;
  }

  /** The work may name the one part of it that is to be timed. */
  async measure(work: (time: (part: () => unknown) => Promise<void>) => unknown): Promise<Sample> {
    let part: number | undefined;
    await this.ask('watch');
    const whole = await timed(() => work(async (inner) => void (part = await timed(inner))));
    return { time: part ?? whole, ...(await this.ask('stall')) };
  }

  /** Deletes the conversations, and times what follows once that can no longer be undone. The user types meanwhile. */
  async purge(...conversations: string[]) {
    for (const conversation of conversations) await this.api.conversations.delete({ conversation });
    await delay(UNDO_LAPSE_MS - 100);
    const store = openStore(this.dataFolder, 'command');
    const sample = await this.whileTyping(async () => {
      while (store.sql.value(`SELECT 1 FROM conversation WHERE state <> 'listed'`)) await delay(20);
      await this.api.drafts.get({ conversation: null });
    });
    store.close();
    return sample;
  }

  /** Meanwhile the user types, so the app must get its turns to write. */
  async whileTyping(work: Parameters<Host['measure']>[0]) {
    const typing = setInterval(() => this.api.drafts.save({ conversation: null, text: `${Date.now()}` }), TYPING_MS);
    return this.measure(work).finally(() => clearInterval(typing));
  }

  async jobEnded(expected: string) {
    for await (const [{ job }] of on(this.#events, 'job')) {
      if (job.status === expected) return;
      if (job.status !== 'running') throw new Error(`A compaction went wrong: ${JSON.stringify(job)}`);
    }
  }

  /** Gives the conversation as the turn left it. */
  async turnEnded(start: () => unknown) {
    const [[{ conversation }]] = await Promise.all([once(this.#events, 'reply-ended'), start()]);
    return conversation;
  }

  /** Holds a whole turn. `time` is given the part from the call until the server has read the request. */
  async say(text: string, replacing?: number, time = (part: () => unknown) => part()) {
    const { api, sim, conversation } = this;
    const { failure } = await this.turnEnded(() =>
      time(() => Promise.all([sim.next('turn'), api.chat.send({ conversation, text, replacing })])),
    );
    if (failure) throw new Error(failure.message);
    sim.requests.length = 0;
  }

  /** What the page asks for on opening a conversation. */
  open(conversation = this.conversation) {
    const { api } = this;
    return Promise.all([
      api.transcript.page({ conversation, limit: 50 }),
      api.conversations.get({ conversation }),
      api.conversations.meter({ conversation }),
      api.drafts.get({ conversation }),
      api.pins.list({ conversation }),
    ]);
  }

  /** The first prompt from that depth on. */
  async promptAt(depth: number) {
    const { conversation } = this;
    const { landmarks } = await this.api.reading.outline({ conversation, depth, older: 0, newer: 1 });
    return landmarks.find(({ kind }) => kind === 'prompt')!.entry;
  }

  async lastPrompt() {
    const { rows } = await this.api.transcript.page({ conversation: this.conversation, limit: 8 });
    return rows.findLast(({ kind }) => kind === 'user')!.id;
  }
}
