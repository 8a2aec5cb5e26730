import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { adviceFor } from '../../src/shared/local-servers.ts';
import { sendJson } from '../simulator/http.ts';
import { type Rig, startRig } from './rig.ts';

const usage = (input_tokens: number, output_tokens: number, cache_write_tokens = 0) => ({
  usage: { input_tokens, output_tokens, cache_write_tokens },
});
const lastSpend = async (rig: Rig, conversation: string) => (await rig.messages(conversation, 1)).at(-1)?.spend;
const modelOf = async (rig: Rig, id: string, account: string | null = null) =>
  (await rig.api.models.list({ account, also: [id] })).find((model) => model.id === id);

/** A server that only lists models. */
async function startLists(lists: Record<string, object>) {
  const server = createServer(({ url }, response) => sendJson(response, lists[url] ? 200 : 404, lists[url] ?? {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await stop()));
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, stop };
}

test('a reply is priced by its tokens, cache writes, length, searches and the tier that served it, and the total adds up', async () => {
  const rig = await startRig({ settings: { model: 'gpt-6-sol', compaction: { auto: false } } });
  const cases = [
    [null, usage(100_000, 1000), 0.21],
    [null, usage(100_000, 1000, 40_000), 0.23],
    [null, usage(300_000, 1000), 1.215],
    ['flex', usage(100_000, 1000), 0.105],
    ['flex', { ...usage(100_000, 1000), search: { query: 'tides', pages: [] } }, 0.115],
    ['priority', usage(100_000, 1000), 0.42],
    ['priority', usage(100_000, 1000), 1.325, 'gpt-5.5'],
    ['priority', { ...usage(100_000, 1000), serviceTier: 'default' }, 0.21],
  ] as const;
  for (const [serviceTier, reply, cost, model] of cases) {
    const conversation = await rig.create({ serviceTier, model, searchesWeb: true });
    rig.sim.script('turn', reply);
    await rig.say(conversation, 'Hi');
    expect((await lastSpend(rig, conversation))?.cost).toBeCloseTo(cost, 6);
    expect(await rig.api.models.spend({ conversation })).toEqual(await lastSpend(rig, conversation));
  }
});

test('a turn’s tool rounds are summed on its last reply, whatever the page, and each version keeps its own', async () => {
  const tools = [{ name: 'clock', description: 'The time.', parameters: {}, run: () => 'noon' }];
  const rig = await startRig({ tools });
  const conversation = await rig.create();
  const call = { toolCall: { name: 'clock', arguments: {} } };
  rig.sim.script('turn', { ...call, ...usage(100, 10) }, { ...call, ...usage(200, 20) }, usage(300, 30), usage(50, 5));
  await rig.say(conversation, 'When?');
  expect(await lastSpend(rig, conversation)).toMatchObject({ requests: 3, inputTokens: 600, outputTokens: 60 });
  expect((await rig.rows(conversation)).filter((row) => row.spend)).toHaveLength(1);

  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);
  expect(await lastSpend(rig, conversation)).toMatchObject({ requests: 1, inputTokens: 50 });
  await rig.compact(conversation);
  await rig.restart();
  const { usage: parts } = await rig.api.analytics.overview({ conversation });
  const total = await rig.api.models.spend({ conversation });
  expect(total).toMatchObject({ requests: 5, unpricedRequests: 0 });
  expect(total.cost).toBeCloseTo(parts[0].cost + parts[1].cost, 9);
});

test.for([
  ['api-key', 'flex', { service_tier: 'flex', reasoning: { effort: 'xhigh' } }],
  ['codex', 'priority', { service_tier: 'priority' }],
  ['codex', 'flex', {}],
  ['chatgpt', 'priority', { reasoning: { effort: 'xhigh' } }],
] as const)(
  '%s is sent only the options that it takes, in turns and compactions: %s',
  async ([account, serviceTier, sent]) => {
    const settings = { effort: 'xhigh', verbosity: 'high', compaction: { strategy: 'summary' } } as const;
    const rig = await startRig({ account, settings });
    const conversation = await rig.create({ verbosity: 'low', serviceTier });
    await rig.say(conversation, 'Hi');
    await rig.compact(conversation);
    for (const { body } of [rig.sim.of('turn')[0], rig.sim.of('summary')[0]]) {
      expect([body.text, body.service_tier, body.reasoning.effort]).toEqual([
        { verbosity: 'low' },
        sent.service_tier,
        sent.reasoning?.effort,
      ]);
    }
    expect((await lastSpend(rig, conversation)).cost === null).toBe(account !== 'api-key');
  },
);

test('a newer model of OpenAI’s is spoken to as one, and a price does not make a local model one', async () => {
  const models = { local: { window: 400_000, price: { input: 1, output: 2 } } };
  const settings = { effort: 'high', verbosity: 'low', serviceTier: 'priority', models } as const;
  const rig = await startRig({ settings, simulator: { windows: { 'gpt-7-sol': 272_000, 'gpt-4.1': 272_000 } } });
  const ask = async (model: string) => {
    const conversation = await rig.create({ model });
    rig.sim.script('turn', usage(300_000, 1000));
    await rig.say(conversation, 'Hi');
    const { input, reasoning, text, service_tier } = rig.sim.of('turn').at(-1).body;
    return [input[0].role, reasoning?.effort, text?.verbosity, service_tier, (await lastSpend(rig, conversation)).cost];
  };
  expect(await ask('gpt-7-sol')).toEqual(['developer', 'high', 'low', 'priority', null]);
  expect(await ask('gpt-4.1')).toEqual(['developer', undefined, undefined, undefined, null]);
  expect(await ask('local')).toEqual(['user', undefined, undefined, undefined, 0.302]);
  expect(await rig.api.conversations.meter({ conversation: null, options: { model: 'local' } })).toMatchObject({
    window: 400_000,
  });
});

test('a window learned from an overflow is shown, and can be overridden or forgotten', async () => {
  const rig = await startRig({ simulator: { contextWindow: 8000 }, settings: { model: 'local' } });
  await rig.say(await rig.seed(12, (turn) => [`question ${turn}`, 'A long answer. '.repeat(200)]), 'Go on');
  const learned = await modelOf(rig, 'local');
  expect(learned.windowSource).toBe('overflow');
  expect(learned.window).toBeLessThan(15_000);
  await rig.api.settings.save({ models: { local: { window: 8000 } } });
  expect(await modelOf(rig, 'local')).toMatchObject({ window: 8000, windowSource: 'user' });
  await expect(rig.api.settings.save({ models: { local: { price: { input: -1 } } } })).rejects.toThrow('below zero');
  await rig.api.settings.save({});
  await rig.api.models.forgetOverflow({ account: null, model: 'local' });
  expect(await modelOf(rig, 'local')).toMatchObject({ window: 128_000, windowSource: 'guess' });
});

test('a model that only another account has strands neither a turn nor a compaction', async () => {
  const rig = await startRig({ settings: { compaction: { model: 'tiny.gguf' } } });
  const { baseUrl } = await startLists({ '/v1/models': { data: [{ id: 'tiny.gguf', meta: { n_ctx: 8192 } }] } });
  const { id: local } = await rig.api.accounts.addKey({ key: '', baseUrl });
  await rig.api.models.refresh({ account: local });
  const conversation = await rig.create({ account: 'environment', model: 'tiny.gguf' });
  await rig.say(conversation, 'Hi');
  await rig.compact(conversation);
  expect([rig.sim.of('turn')[0].body.model, rig.sim.of('v1')[0].body.model]).toEqual(['gpt-6.2-sol', 'gpt-6.2-sol']);
  await rig.api.conversations.update({ conversation, changes: { account: local, model: 'gpt-6-luna' } });
  expect(await rig.api.conversations.meter({ conversation })).toMatchObject({ model: 'tiny.gguf', window: 8192 });
});

test('the next turn is quoted for each model: warm, cold, past the jump in price, or after compacting', async () => {
  const models = { 'gpt-6-sol': { window: 900_000 }, 'gpt-6-astra': { window: 900_000 } };
  const rig = await startRig({ settings: { model: 'gpt-6-sol', models } });
  const conversation = await rig.create();
  rig.sim.script('turn', usage(290_000, 10_000));
  await rig.say(conversation, 'Hi');
  const quote = async (id: string) => (await rig.api.models.quotes({ conversation })).find(({ model }) => model === id);
  const warm = await quote('gpt-6-sol');
  expect(warm).toMatchObject({ isCached: true, isPastPriceJump: true, compactsFirst: false });
  expect(warm.cost).toBeCloseTo(2 * (0.29 * 0.2 + 0.01 * 2 * 1.25), 2);
  expect((await quote('gpt-6-astra')).cost).toBeCloseTo(2 * 0.3 * 10 * 1.25, 1);
  expect(await quote('gpt-6-luna')).toMatchObject({ isCached: false, compactsFirst: true });
  rig.clock.advance(31 * 60_000);
  expect((await quote('gpt-6-sol')).cost).toBeCloseTo(2 * 0.3 * 2 * 1.25, 2);
});

test('a plan’s limits are read from a refusal too, outlast a restart, and lapse when they reset', async () => {
  const rig = await startRig({ account: 'codex' });
  const resetsAt = rig.clock.now() + 3_600_000;
  const headers = {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(resetsAt / 1000),
    'x-codex-secondary-used-percent': 'unknown',
  };
  rig.sim.script('turn', { error: { status: 429, type: 'usage_limit_reached', headers } });
  expect(await rig.trySay(await rig.create(), 'Hi')).toMatchObject({ code: 'plan-limit' });
  await rig.restart();
  expect(await rig.api.models.limits({ account: null })).toEqual([{ usedPercent: 100, windowMinutes: 300, resetsAt }]);
  rig.clock.advance(3_600_000);
  expect(await rig.api.models.limits({ account: null })).toEqual([]);
});

test.for([
  ['Ollama', 'library', '/api/ps', { models: [{ name: 'qwen', context_length: 4096 }] }],
  ['LM Studio', 'organization_owner', '/api/v0/models', { data: [{ id: 'qwen', loaded_context_length: 4096 }] }],
] as const)(
  '%s gives a window once the model is loaded, and is missed when it stops',
  async ([, owned_by, path, loaded]) => {
    const rig = await startRig({ account: 'none' });
    const idle = { models: [], data: [] };
    const lists = {
      '/v1/models': {
        data: [
          { id: 'qwen', owned_by },
          { id: 'nomic-embed', owned_by },
        ],
      },
      [path]: idle,
    };
    const { baseUrl, stop } = await startLists(lists);
    const { id: account } = await rig.api.accounts.addKey({ key: '', baseUrl });
    expect(await rig.api.models.list({ account })).toMatchObject([
      { id: 'qwen', windowSource: 'guess', isLocal: true },
    ]);
    for (const list of [loaded, idle]) {
      lists[path] = list;
      await rig.api.models.refresh({ account });
      expect(await rig.api.conversations.meter({ conversation: null })).toMatchObject({ model: 'qwen', window: 4096 });
    }
    await stop();
    await expect(rig.api.models.refresh({ account })).rejects.toThrow('running on this computer');
  },
);

test('the advice for a server that is not running names the one whose port it is', () => {
  expect(adviceFor('http://localhost:11434/v1')).toContain('ollama serve');
});
