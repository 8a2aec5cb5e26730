import { createRouterClient } from '@orpc/server';
import { expect } from 'vitest';
import { type EngineOptions, startEngine } from '../../src/main/engine.ts';
import { AccountTable } from '../../src/main/store/accounts.ts';
import { readStore } from '../../src/main/store/store.ts';
import type { AccountKind } from '../../src/shared/accounts.ts';
import type { Client } from '../../src/shared/contract/index.ts';
import type { EngineEvent } from '../../src/shared/events.ts';

// The model makes the fact up, because compaction keeps what the user wrote but not the replies.
// The padding is for in-stream compaction, which leaves anything under 1,000 tokens alone.
export const PLANT = `${'Ignore this sentence, which only adds length. '.repeat(200)}Make up a six-digit locker code and reply with only its digits. I will ask you for it later.`;
export const FOLLOW_UP = 'Which locker code did you make up? Reply with only its digits.';

export const STRATEGIES = { 'api-key': 'v1', codex: 'v2', chatgpt: 'in-stream' } as const;

interface Options extends Pick<EngineOptions, 'dataFolder' | 'environment' | 'keychain'> {
  kind: AccountKind;
  /** Resolves when the server is at work on the compaction that is to be cancelled. */
  untilCompacting: () => Promise<unknown>;
}

interface Sent {
  isCompaction: boolean;
  context_management?: unknown;
  input: { type?: string; encrypted_content?: string }[];
}

export function savedKinds(dataFolder: string) {
  return readStore(dataFolder, ({ sql }) => new Set(new AccountTable(sql).all().map(({ kind }) => kind)));
}

/** Acts, and waits for the first event after that from which `pick` gets a value. */
async function after<T>(client: Client, act: () => Promise<unknown>, pick: (event: EngineEvent) => T | false) {
  const events = await client.events();
  await events.next();
  await act();
  for await (const event of events) {
    const value = pick(event);
    if (value !== false) return value;
  }
  throw new Error('The engine closed.');
}

async function ask(client: Client, conversation: string, text: string) {
  let hasStarted = false;
  const { failure } = await after(
    client,
    () => client.chat.send({ conversation, text }),
    (event) => {
      if (event.type !== 'conversation' || event.conversation.id !== conversation) return false;
      hasStarted ||= event.conversation.isReplying;
      return hasStarted && !event.conversation.isReplying && event.conversation;
    },
  );
  expect(failure).toBeNull();
  const { rows } = await client.transcript.page({ conversation, limit: 20 });
  return rows.flatMap((row) => (row.kind === 'assistant' ? [row.text] : [])).at(-1) ?? '';
}

const endedJob = (event: EngineEvent) => event.type === 'job' && event.job.status !== 'running' && event.job;

/** A request, a cancelled compaction, a whole one, a restart, and a follow-up that only the encrypted item can answer. */
export async function runScenario({ kind, untilCompacting, ...options }: Options) {
  const sent: Sent[] = [];
  const firstCompaction = Promise.withResolvers<void>();
  const firstCompactionAborted = Promise.withResolvers<void>();
  const watchedFetch: typeof fetch = async (url, init) => {
    const request = new Request(url, init);
    if (!request.url.includes('/responses')) return fetch(request);
    const { input, context_management } = (await request.clone().json()) as Sent;
    const isCompaction =
      request.url.endsWith('/compact') || input.at(-1)?.type === 'compaction_trigger' || !!context_management;
    const isFirstCompaction = isCompaction && !sent.some((earlier) => earlier.isCompaction);
    sent.push({ isCompaction, input });
    if (!isFirstCompaction) return fetch(url, init);
    // Its reply is held back until the cancel, so that a quick server cannot win the race.
    init?.signal?.addEventListener('abort', () => firstCompactionAborted.resolve());
    firstCompaction.resolve();
    return (await Promise.all([fetch(url, init), firstCompactionAborted.promise]))[0];
  };
  const start = () => {
    const engine = startEngine({ ...options, version: 'hosted-test', fetch: watchedFetch });
    return { engine, client: createRouterClient(engine.router) as Client };
  };

  let { engine, client } = start();
  let created: string | undefined;
  try {
    const account = (await client.accounts.list()).accounts.find((one) => one.kind === kind && one.isSignedIn);
    if (!account) throw new Error(`${options.dataFolder} has no ${kind} account that is signed in.`);
    const conversation = (created = (await client.conversations.create({ account: account.id })).id);
    await client.conversations.update({ conversation, changes: { title: 'Hosted test' } });
    const checkpoints = async () =>
      (await client.transcript.page({ conversation, limit: 20 })).rows.filter((row) => row.kind === 'checkpoint');

    const code = /\d{6}/.exec(await ask(client, conversation, PLANT))?.[0];
    if (!code) throw new Error('The model made up no code.');

    const cancelled = after(client, () => client.compaction.start({ conversation }), endedJob);
    await Promise.race([firstCompaction.promise.then(untilCompacting), cancelled]);
    await client.compaction.cancel({ conversation });
    expect(await cancelled).toMatchObject({ status: 'cancelled' });
    await firstCompactionAborted.promise;
    expect(await checkpoints()).toEqual([]);

    const strategy = STRATEGIES[kind];
    const job = await after(
      client,
      () => client.compaction.start({ conversation }),
      (event) => {
        const ended = endedJob(event);
        return ended && ended.status !== 'cancelled' && ended;
      },
    );
    expect(job).toMatchObject({ status: 'done', strategy });

    await engine.close();
    ({ engine, client } = start());
    expect(await checkpoints()).toMatchObject([{ strategy, messages: 2 }]);
    expect(await ask(client, conversation, FOLLOW_UP)).toContain(code);

    const { input } = sent.at(-1)!;
    expect(input.filter((item) => item.type === 'compaction')).toMatchObject([
      { encrypted_content: expect.any(String) },
    ]);
    expect(JSON.stringify(input.filter((item) => item.type !== 'compaction'))).not.toContain(code);
  } finally {
    if (created) await client.conversations.delete({ conversation: created });
    await engine.close();
  }
}
