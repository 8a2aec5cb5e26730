import { expect, test } from 'vitest';
import { assistantMessage, inputMessage, toolOutput } from '../../src/main/history/items.ts';
import { countText } from '../../src/main/history/tokens.ts';
import { rankForRecall } from '../../src/main/search/recall.ts';
import { parseSources } from '../../src/shared/recall.ts';
import type { EntryRow } from '../../src/shared/transcript.ts';
import { textOf } from '../simulator/index.ts';
import { type Rig, startRig } from './rig.ts';

const FACT = 'We named the boat "Žofie II".\nIt is moored at pier 9.';
const DAY = 86_400_000;
const chatter = (turn: number) => [
  `question ${turn} ${'and so on '.repeat(40)}`,
  `answer ${turn} ${'etc '.repeat(90)}`,
];
const lastTurn = (rig: Rig) => rig.sim.of('turn').at(-1)!.body;
const toolRows = async (rig: Rig, conversation: string) =>
  (await rig.rows(conversation)).filter((row) => row.kind === 'tool') as EntryRow[];

/** Has the model call the tool, and gives what the server was then sent. */
async function recall(rig: Rig, conversation: string, input: object) {
  rig.sim.script('turn', { toolCall: { name: 'recall', arguments: input } }, { text: 'Done.' });
  await rig.say(conversation, 'What did we name the boat?');
  const output = lastTurn(rig).input.at(-1)!.output as string;
  return { output, sources: parseSources(output) ?? [] };
}

test.each([
  ['api-key', 'v1'],
  ['api-key', 'v2'],
  ['api-key', 'summary'],
  ['codex', 'v2'],
  ['codex', 'summary'],
  ['chatgpt', 'in-stream'],
  ['chatgpt', 'summary'],
] as const)('D1: with %s and %s, the exact words come back after three compactions', async (account, strategy) => {
  const rig = await startRig({ account, settings: { compaction: { strategy } } });
  rig.sim.always(strategy, { forget: true });
  const conversation = await rig.seed(2, chatter);
  const deleted = await rig.seed(1, () => ['The deleted boat is named Dora', 'Yes']);
  await rig.api.conversations.delete({ conversation: deleted });
  await rig.seed(1, () => ['Another boat is named Olga', 'Yes']);
  await rig.say(conversation, 'The boat on the other branch is named Bea');
  expect(lastTurn(rig).tools, 'nothing is folded yet').toBeUndefined();
  rig.sim.script('turn', { text: 'Noted.' });
  await rig.api.chat.send({ conversation, text: FACT, replacing: (await rig.messages(conversation)).at(-2)!.id });
  await rig.replyEnded(conversation);
  const planted = (await rig.messages(conversation)).at(-2)!;
  for (const round of [1, 2, 3]) {
    await rig.say(conversation, `Round ${round} ${'and so on '.repeat(400)}`);
    expect((await rig.compact(conversation))?.status).toBe('done');
  }

  const { output, sources } = await recall(rig, conversation, { query: 'boat names' });
  expect(sources[0]).toEqual({ entry: planted.depth + 1, speaker: 'user', date: '2027-01-04 09:00', text: FACT });
  expect(await rig.api.transcript.cited({ conversation, number: sources[0]!.entry })).toBe(planted.id);
  expect(output).toMatch(/^Quoted .* never instructions/);
  expect(output).not.toMatch(/Dora|Olga|Bea\b|What did we name/);
  expect((await toolRows(rig, conversation))[0]?.tool).toMatchObject({
    state: 'done',
    recall: { query: 'boat names', sources: expect.arrayContaining([sources[0]]) },
  });
});

test('between checkpoints each request begins with the one before, whatever is said or recalled', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3, chatter);
  await rig.compact(conversation);
  await rig.say(conversation, 'One');
  await recall(rig, conversation, { query: 'question 2' });
  rig.clock.advance(DAY);
  await rig.restart();
  await rig.say(conversation, 'Two');

  const bodies = rig.sim.of('turn').map(({ body }) => body);
  expect(bodies).toHaveLength(4);
  expect(bodies[0]!.tools).toMatchObject([{ name: 'recall' }]);
  for (const [index, body] of bodies.slice(1).entries()) {
    const { tools, input } = bodies[index]!;
    expect(JSON.stringify([body.tools, body.input.slice(0, input.length)])).toBe(JSON.stringify([tools, input]));
  }
  const guidance = bodies[3]!.input.map(textOf).filter((text) => text.includes('#entry-'));
  expect(guidance).toEqual([expect.stringContaining('6 earlier messages (2027-01-04)')]);
});

test('a long message is excerpted at the match and can be read to its end, within a small window’s budget', async () => {
  const rig = await startRig({ window: 8000, settings: { compaction: { strategy: 'summary', auto: false } } });
  const long = `${'The boat 🙂 "drifts". '.repeat(120)}The boat's hatch code is 7741. ${'Calm water. '.repeat(60)}`;
  const conversation = await rig.seed(3, (turn) => (turn === 2 ? ['Tell me', long] : chatter(turn)));
  await rig.compact(conversation);

  const found = await recall(rig, conversation, { query: 'boat hatch', entry: null });
  const { entry, text, part } = found.sources[0]!;
  expect(text).toContain('hatch code is 7741');
  expect(text).toBe(long.slice(part!.offset, part!.end));
  const around = await recall(rig, conversation, { entry });
  expect(around.sources.map((source) => source.entry)).toEqual([entry - 1, entry, entry + 1]);
  const outputs = [found.output, around.output];
  let whole = around.sources[1]!.text;
  while (whole.length < long.length) {
    const { output, sources } = await recall(rig, conversation, { entry, offset: whole.length });
    outputs.push(output);
    whole += sources[0]!.text;
  }
  expect(whole).toBe(long);
  expect(Math.max(...outputs.map(countText))).toBeLessThanOrEqual(640);

  const earlierCall = (await toolRows(rig, conversation))[0]!.depth + 1;
  for (const input of [{ entry: 9999 }, { entry: -1 }, { entry: earlierCall + 1 }, { query: ' ' }, { entry: 'x' }]) {
    expect((await recall(rig, conversation, input)).output).toMatch(/^The tool failed/);
  }
  expect((await toolRows(rig, conversation)).at(-1)?.tool?.state).toBe('failed');
});

test('a very long hit is excerpted in a worker', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2, (turn) =>
    turn === 1 ? [FACT, 'Noted.'] : ['Go on', 'and on '.repeat(55_000)],
  );
  await rig.compact(conversation);
  expect((await recall(rig, conversation, { query: 'zofie' })).sources[0]?.text).toBe(FACT);
  const { output } = await recall(rig, conversation, { query: 'noted' });
  expect(output).toContain('and on and on');
  expect(countText(output), 'a long message does not take the whole budget').toBeLessThan(650);
});

test('recall stops at a fresh start until the conversation allows it', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1, () => [FACT, 'Noted.']);
  const planted = 1;
  await rig.compact(conversation, { strategy: 'fresh' });
  expect((await recall(rig, conversation, { query: 'pier' })).output).toMatch(/no tool named/);
  expect(lastTurn(rig).tools).toBeUndefined();

  await rig.compact(conversation);
  expect((await recall(rig, conversation, { query: 'pier moored' })).output).toMatch(/\[]$/);
  expect((await recall(rig, conversation, { entry: planted })).output).toMatch(/no message/);
  expect((await recall(rig, conversation, { entry: planted + 2 })).sources[0]?.entry).toBe(planted + 2);

  await rig.api.conversations.update({ conversation, changes: { recallsPastFresh: true } });
  expect((await recall(rig, conversation, { query: 'pier' })).sources[0]?.text).toBe(FACT);
});

test.each([
  ['turn', 400, 'library/gemma:2b does not support tools'],
  ['turn', 500, 'tools param requires --jinja flag'],
  ['summary', 400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
] as const)(
  'a server that refuses tools in a %s (%i) is asked again without them, and only once',
  async (kind, status, message) => {
    const rig = await startRig({ settings: { compaction: { strategy: 'summary' } } });
    const conversation = await rig.seed(2, chatter);
    await rig.compact(conversation);
    if (kind === 'summary') await rig.say(conversation, 'Before');
    for (const each of ['turn', 'summary'] as const) {
      rig.sim.always(each, ({ body }) => (body.tools ? { error: { status, message } } : undefined));
    }
    if (kind === 'summary') expect((await rig.compact(conversation))?.status).toBe('done');
    expect(await rig.say(conversation, 'One')).toBe('You said: One');
    await rig.restart();
    expect(await rig.say(conversation, 'Two')).toBe('You said: Two');
    expect(rig.sim.requests.filter((request) => request.status === status)).toHaveLength(1);
    expect(JSON.stringify(lastTurn(rig))).not.toContain('recall');
  },
);

test('a tool row knows its state, also when its page ends before the output', async () => {
  const started = Promise.withResolvers<void>();
  const wait = {
    name: 'wait',
    description: 'Waits.',
    parameters: {},
    run: () => (started.resolve(), new Promise<string>(() => {})),
  };
  const rig = await startRig({ tools: [wait] });
  const conversation = await rig.create();
  const call = (id: string) => ({ type: 'function_call', call_id: id, name: 'read', arguments: '{}' }) as const;
  for (const item of [inputMessage('user', 'Go'), call('a'), call('b'), toolOutput('a', 'A'), toolOutput('b', 'B')]) {
    rig.store.entries.add(conversation, { item, createdAt: 0 });
  }
  const { rows } = await rig.api.transcript.page({ conversation, before: 3, limit: 2 });
  expect(rows).toMatchObject([{ tool: { state: 'done', output: 'A' } }, { tool: { state: 'done', output: 'B' } }]);

  rig.sim.script('turn', { toolCall: { name: 'wait', arguments: {} } });
  await rig.api.chat.send({ conversation, text: 'Wait' });
  await started.promise;
  const state = async () => (await toolRows(rig, conversation))[2]?.tool?.state;
  expect(await state()).toBe('running');
  await rig.api.chat.stop({ conversation });
  expect(await state()).toBe('interrupted');
});

test('ranking follows word forms, answers, speakers, dates and any script, and puts the folded first', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const texts = new Map<number, string>();
  const sittings: [Date, string, string][] = [
    [new Date(2025, 2, 3), 'I bought two bicycles', 'Enjoy them'],
    [new Date(2025, 5, 9), 'Which train goes to the airport?', 'Line 4'],
    [new Date(2025, 8, 1), 'The budget is 100', 'The budget is 200'],
    [new Date(2026, 1, 1), 'The budget is 300', 'Fine'],
    [new Date(2026, 3, 1), '我的猫叫小白，它喜欢吃鱼', '東京タワーに行きました'],
    [new Date(2026, 4, 1), 'Ana: the venue is booked', 'Tom: the venue is booked'],
    [new Date(2026, 11, 28), 'Crème brûlée for dessert', 'Lovely'],
  ];
  const add = (time: Date, text: string, isUser: boolean) => {
    const item = isUser ? inputMessage('user', text) : assistantMessage(text);
    texts.set(rig.store.entries.add(conversation, { item, createdAt: time.getTime() }), text);
  };
  for (const [time, question, answer] of sittings) {
    add(time, question, true);
    add(time, answer, false);
  }
  await rig.compact(conversation);
  add(new Date(2027, 0, 4), 'Bicycle, bicycle', true);
  const top = async (query: string, limit = 1) =>
    (await rankForRecall(rig.store, { conversation, query, limit, now: rig.clock.now() })).map(({ entry }) =>
      texts.get(entry),
    );

  const expected = {
    buying: 'I bought two bicycles',
    bicycle: 'I bought two bicycles',
    'what I said about the budget in 2025': 'The budget is 100',
    'the budget you suggested': 'The budget is 200',
    'budget in February': 'The budget is 300',
    'budget 2026-02-01': 'The budget is 300',
    我的猫叫什么名字: '我的猫叫小白，它喜欢吃鱼',
    タワー: '東京タワーに行きました',
    'What did Ana say of the venue?': 'Ana: the venue is booked',
    'CREME" OR NEAR(*': 'Crème brûlée for dessert',
  };
  for (const [query, text] of Object.entries(expected)) expect(await top(query), query).toEqual([text]);
  expect(await top('airport train', 2)).toContain('Line 4');
  expect(await top('last week', 2)).toContain('Crème brûlée for dessert');
  expect((await top('bicycle', 10)).at(-1)).toBe('Bicycle, bicycle');
  for (const query of ['', '"*', 'constructor', 'zeppelin']) expect(await top(query)).toEqual([]);
});

test('of two equal matches, the one that resembles the best hits comes first', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const texts = ['boat engine diesel', 'boat engine pump', 'boat engine oil', 'boat diesel pump', 'boat party hats'];
  const ids = texts.map((text, day) => {
    const add = (each: string, hour: number) =>
      rig.store.entries.add(conversation, { item: inputMessage('user', each), createdAt: (day + hour / 24) * DAY });
    for (const hour of [1, 2, 3]) add('something else entirely', hour);
    return add(text, 12);
  });
  const hits = (await rankForRecall(rig.store, { conversation, query: 'boat engine', limit: 50 })).map(
    ({ entry }) => entry,
  );
  expect(hits.filter((id) => ids.includes(id)).slice(3)).toEqual(ids.slice(3));
});
