import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { type RigOptions, startRig } from '../engine/rig.ts';
import { startLlamaServer } from './llama-server.ts';

const WINDOW = 8192;
let server: Awaited<ReturnType<typeof startLlamaServer>>;
beforeAll(async () => void (server = await startLlamaServer(WINDOW)));
afterAll(() => server?.stop());

/** The tiny model takes a token for each byte and three for a space: over four times our estimate. */
const prose = (bytes: number) => ''.padEnd(bytes, 'The tide comes in and the tide goes out. ');

/** The engine with nothing set but the server's URL. `exchanges` gains a line such as "summary 200" for each POST. */
async function connect(options: RigOptions = {}) {
  const exchanges: string[] = [];
  const realFetch = fetch;
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
    const response = await realFetch(url, init);
    if (!(init?.body instanceof Blob)) return response;
    const isSummary = (await init.body.text()).includes('Write a handoff summary');
    const kind = response.url.endsWith('/compact') ? 'v1' : isSummary ? 'summary' : 'turn';
    exchanges.push(`${kind} ${response.status}`);
    return response;
  });
  onTestFinished(() => spy.mockRestore());
  const rig = await startRig({ ...options, environment: { OPENAI_API_KEY: 'local', OPENAI_BASE_URL: server.url } });
  const meter = (conversation: string) => rig.api.conversations.meter({ conversation });
  const strategies = (conversation: string) => rig.history(conversation).checkpoints.map((row) => row.strategy);
  return { rig, exchanges, meter, strategies };
}

test('chats with no settings, having found the model and its window', async () => {
  const { rig, exchanges, meter } = await connect();
  const conversation = await rig.create();
  expect(await rig.say(conversation, prose(2000))).toBe('Noted!');
  expect(await rig.say(conversation, 'And now?')).toBe('Noted!');
  expect(exchanges).toEqual(['turn 200', 'turn 200']);
  const { model, window, instructions, turns } = await meter(conversation);
  expect({ model, window }).toEqual({ model: 'tiny.gguf', window: WINDOW });
  // Only the reported usage, cached prefix included, can bring the meter this high.
  expect(instructions + turns).toBeGreaterThan(2000);
});

test('a 404 on V1 hands over to the summary, and is remembered across a restart', async () => {
  const { rig, exchanges, strategies } = await connect();
  const conversation = await rig.create();
  await rig.say(conversation, 'first');
  expect(await rig.compact(conversation)).toMatchObject({
    status: 'done',
    strategy: 'summary',
    notes: [expect.stringContaining('Summary took over')],
  });
  await rig.restart();
  await rig.say(conversation, 'second');
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'summary', notes: [] });
  expect(exchanges).toEqual(['turn 200', 'v1 404', 'summary 200', 'turn 200', 'summary 200']);
  expect(strategies(conversation)).toEqual(['summary', 'summary']);
});

test('a refused V2 trigger changes nothing, and offers the summary', async () => {
  const { rig, strategies } = await connect({ settings: { compaction: { strategy: 'v2' } } });
  const conversation = await rig.create();
  await rig.say(conversation, 'first');
  expect(await rig.compact(conversation)).toMatchObject({ status: 'failed', problem: { choices: ['summary'] } });
  expect(strategies(conversation)).toEqual([]);
});

test.for([1.2, 2])('an unforeseen overflow of %d windows is compacted, and the turn ends', async (size) => {
  const { rig, exchanges, meter } = await connect();
  const conversation = await rig.seed(10, () => [prose((WINDOW * size) / 20), prose((WINDOW * size) / 20)]);
  await rig.say(conversation, 'Where were we?');
  expect(exchanges[0]).toBe('turn 400');
  expect(exchanges.slice(-2)).toEqual(['summary 200', 'turn 200']);
  expect((await meter(conversation)).window).toBe(WINDOW);
  const messages = await rig.messages(conversation);
  expect([messages.length, messages.at(-1)?.text]).toEqual([22, 'Noted!']);
});

test('a message larger than the window is refused, and the conversation goes on', async () => {
  const { rig } = await connect();
  const conversation = await rig.create();
  await rig.say(conversation, 'first');
  expect(await rig.trySay(conversation, prose(WINDOW * 1.2))).toMatchObject({ code: 'no-room' });
  expect(await rig.say(conversation, 'Never mind.')).toBe('Noted!');
});

test('a reply that runs out of window is reported as cut off, although the server calls it complete', async () => {
  const { rig } = await connect({ settings: { compaction: { auto: false } } });
  const [probe, conversation] = [await rig.create(), await rig.create()];
  await rig.say(probe, 'x');
  const framing = rig.store.usage.lastMeasurement(probe)!.reported - 'x'.length - 'Noted!'.length - 1;
  expect(await rig.trySay(conversation, 'x'.repeat(WINDOW - framing - 3))).toMatchObject({
    message: expect.stringContaining('cut off'),
  });
  expect((await rig.messages(conversation)).at(-1)?.text).toBe('Not');
});

test.for([true, false])('six windows of talk never stick or overflow, with ahead %s', async (ahead) => {
  const { rig, exchanges, strategies } = await connect({ settings: { compaction: { ahead } } });
  const conversation = await rig.create();
  const sizes = Array.from({ length: 70 }, (_, turn) => [200, 1400, 500][turn % 3]);
  for (const size of sizes) expect(await rig.say(conversation, prose(size))).toBe('Noted!');
  expect(await rig.messages(conversation)).toHaveLength(sizes.length * 2);
  expect(strategies(conversation).length).toBeGreaterThanOrEqual(6);
  expect(exchanges.filter((exchange) => !exchange.endsWith(' 200'))).toEqual(['v1 404']);
});
