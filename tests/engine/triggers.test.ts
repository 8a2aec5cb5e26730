import { describe, expect, test } from 'vitest';
import { NOT_AHEAD, WINDOW, attempts, choose, kinds, seedShare, usedTokens, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const read = (tokens: number) => ({
  name: 'read',
  description: 'Reads',
  parameters: { type: 'object' },
  run: () => `top ${words(tokens)} bottom`,
});
const CALL = { toolCall: { name: 'read', arguments: {} } };

test('B9: the message that crosses the limit is left out of the compaction, and is sent last, once', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.85);
  const question = `What is my dog? ${words(700)}`;
  expect(await rig.say(conversation, question)).toBe('Your dog is Rex.');
  expect(kinds(rig)).toEqual(['v1', 'turn']);
  expect(attempts(rig)).toMatchObject([
    { trigger: 'auto', reason: 'context_limit', phase: 'pre_turn', status: 'completed' },
  ]);
  expect(JSON.stringify(rig.sim.of('v1')[0].body)).not.toContain('What is my dog');

  const sent = outline(rig.sim.of('turn')[0]);
  const tail = sent.slice(sent.indexOf('compaction') + 1);
  expect(tail.slice(-3).map((line) => line.slice(0, 20))).toEqual([
    'user: question 17 ca',
    'assistant: answer 17',
    'user: What is my dog',
  ]);
  expect(tail.slice(0, -1).join('').length / 4).toBeLessThan(WINDOW / 10 + 20);
  expect(sent.filter((line) => line.includes('What is my dog'))).toHaveLength(1);
});

test('B5: reported usage beats the estimate; after a compaction and a restart, one word starts no other', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.5);
  rig.sim.script('turn', { usage: { input_tokens: 9100, output_tokens: 20 } });
  await rig.say(conversation, 'heavy');
  expect(await usedTokens(rig, conversation)).toBe(9120);
  await rig.say(conversation, 'next');
  await rig.restart();
  expect(await usedTokens(rig, conversation)).toBeLessThan(WINDOW / 2);
  await rig.say(conversation, 'word');
  expect(kinds(rig)).toEqual(['turn', 'v1', 'turn', 'turn']);
});

test.each(['v2', 'summary'] as const)(
  'mid-turn %s: the initial context precedes the last real user message',
  async (strategy) => {
    const rig = await startRig({
      window: WINDOW * 10,
      tools: [read(8000)],
      settings: { compaction: { strategy, ahead: false } },
    });
    const conversation = await seedShare(rig, 0.85, WINDOW * 10);
    rig.sim.script('turn', CALL);
    await rig.say(conversation, 'read it');
    expect(kinds(rig)).toEqual(['turn', strategy, 'turn']);
    expect(attempts(rig)).toMatchObject([{ phase: 'mid_turn' }]);
    expect(outline(rig.sim.of(strategy)[0]).slice(-3, -1)).toEqual(['function_call', 'function_call_output']);
    const { input } = rig.sim.of('turn')[1].body;
    expect(input.slice(-3).map((item) => item.role ?? item.type)).toEqual([
      'developer',
      'user',
      strategy === 'v2' ? 'compaction' : 'user',
    ]);
    expect(outline(rig.sim.of('turn')[1]).at(-2)).toBe('user: read it');

    await rig.say(conversation, 'next');
    expect(rig.sim.of('turn')[2].body.input.slice(0, input.length)).toEqual(input);
  },
);

test('a tool output larger than the window is stubbed for the compaction, marked, and kept whole on disk', async () => {
  const rig = await startRig({ window: WINDOW, tools: [read(30_000)] });
  const conversation = await rig.create();
  rig.sim.script('turn', CALL);
  await rig.say(conversation, 'read it');
  expect(rig.sim.of('v1')[0].body.input.at(-1).output).toMatch(/^top .*tokens left out.* bottom$/s);
  const { entries, checkpoints } = rig.history(conversation);
  expect(checkpoints[0].cuts).toEqual({ stubbedOutputs: 1 });
  expect(entries.find((entry) => entry.kind === 'output').item.output).toBe(read(30_000).run());
});

test('a model that calls tools without end is stopped at the budget, and goes on only when asked', async () => {
  const rig = await startRig({ tools: [read(1)] });
  const conversation = await rig.create();
  rig.sim.always('turn', CALL);
  expect(await rig.trySay(conversation, 'loop')).toMatchObject({ code: 'request-budget', choices: ['continue'] });
  expect(rig.sim.requests).toHaveLength(20);
  rig.sim.always('turn', undefined);
  expect(await choose(rig, conversation, 'continue')).toBeNull();
  expect(outline(rig.sim.requests.at(-1)).filter((line) => line === 'function_call_output')).toHaveLength(20);
});

describe('a change of model', () => {
  async function switched(to: string, share: number) {
    const simulator = { windows: { 'gpt-5.5': WINDOW * 4, 'gpt-6-sol': WINDOW * 4, 'gpt-6-luna': WINDOW } };
    const rig = await startRig({ account: 'codex', simulator, settings: { model: 'gpt-6-sol' } });
    const conversation = await seedShare(rig, share);
    await rig.say(conversation, 'first');
    await rig.api.conversations.update({ conversation, changes: { model: to } });
    const models = () => rig.sim.requests.slice(1).map(({ kind, body }) => `${kind} ${body.model}`);
    return { rig, conversation, models };
  }

  test('with another comp_hash compacts once, at any size, on the previous model', async () => {
    const { rig, conversation, models } = await switched('gpt-5.5', 0.1);
    await rig.say(conversation, 'second');
    await rig.say(conversation, 'third');
    expect(models()).toEqual(['v2 gpt-6-sol', 'turn gpt-5.5', 'turn gpt-5.5']);
    expect(JSON.parse(rig.sim.of('v2')[0].headers['x-codex-turn-metadata'] as string).compaction).toMatchObject({
      trigger: 'auto',
      reason: 'comp_hash_changed',
      phase: 'pre_turn',
    });
  });

  test.each([400, 404, 500, 503])('falls back to the current model when the previous answers %i', async (status) => {
    const { rig, conversation, models } = await switched('gpt-5.5', 0.1);
    rig.sim.always('v2', ({ body }) => (body.model === 'gpt-6-sol' ? { error: { status } } : undefined));
    await rig.say(conversation, 'second');
    expect([...new Set(models())]).toEqual(['v2 gpt-6-sol', 'v2 gpt-5.5', 'turn gpt-5.5']);
  });

  test('B3: to a smaller window compacts on the previous model, and only if it must', async () => {
    const small = await switched('gpt-6-luna', 0.5);
    await small.rig.say(small.conversation, 'second');
    expect(small.models()).toEqual(['turn gpt-6-luna']);

    const { rig, conversation, models } = await switched('gpt-6-luna', 2.5);
    expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
    expect(models()).toEqual(['v2 gpt-6-sol', 'turn gpt-6-luna']);
    expect(attempts(rig)).toMatchObject([{ reason: 'model_downshift' }]);
  });
});

test('B11: a cancelled automatic compaction stays away while there is room, over a restart too', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.9);
  const gate = rig.sim.hold('v1');
  await rig.api.chat.send({ conversation, text: words(50) });
  await gate.reached;
  expect((await rig.api.conversations.get({ conversation })).waitingFor).toMatch(/Compacting/);
  await rig.api.compaction.cancel({ conversation });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  await rig.restart();
  await rig.say(conversation, 'still room');
  expect(kinds(rig)).toEqual(['v1', 'turn', 'turn']);
  await rig.say(conversation, words(800));
  expect(kinds(rig).slice(3)).toEqual(['v1', 'turn']);
});

test('Stop ends the compaction that the turn is waiting for', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 1);
  const gate = rig.sim.hold('v1');
  await rig.api.chat.send({ conversation, text: 'hello' });
  const request = await gate.reached;
  await rig.api.chat.stop({ conversation });
  expect(await request.closed).toBe('aborted');
  expect(await rig.replyEnded(conversation)).toMatchObject({ failure: null, waitingFor: null });
});

test.each([
  [{ error: { status: 429, code: 'rate_limit_exceeded' } }, ['turn', 'turn']],
  [{ error: { status: 500 } }, ['turn', 'turn']],
  [{ error: { status: 400, code: 'context_length_exceeded' } }, ['turn', 'v1', 'turn']],
  [{ failed: 'context_length_exceeded' }, ['turn', 'v1', 'turn']],
])('B12: a turn answered with %o makes the requests %o', async (fault, expected) => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.5);
  rig.sim.script('turn', fault);
  await rig.say(conversation, 'hello');
  expect(kinds(rig)).toEqual(expected);
});

test('a server whose window is smaller than anyone said teaches it by its overflow', async () => {
  const rig = await startRig({ simulator: { contextWindow: WINDOW }, settings: { model: 'local-model' } });
  const conversation = await seedShare(rig, 1.2);
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
  expect((await rig.api.conversations.meter({ conversation })).window).toBeLessThan(WINDOW * 1.4);
});

test('with automatic compaction off, an overflow asks first', async () => {
  const rig = await startRig({ window: WINDOW, settings: { compaction: { auto: false } } });
  const conversation = await seedShare(rig, 1.05);
  expect(await rig.trySay(conversation, 'hello')).toMatchObject({ code: 'overflow', choices: ['compact', 'skip'] });
  expect(kinds(rig)).toEqual(['turn']);
  expect(await choose(rig, conversation, 'compact')).toBeNull();
});

describe('B4: the brake', () => {
  test('stops when results stay over the window, and names the checkpoint', async () => {
    const rig = await startRig({ window: WINDOW });
    const conversation = await seedShare(rig, 1);
    rig.sim.always('v1', { compactionTokens: WINDOW });
    expect(await rig.trySay(conversation, 'hello')).toMatchObject({
      code: 'no-room',
      message: expect.stringMatching(/The checkpoint takes/),
    });
    expect(kinds(rig)).toEqual(['v1']);
  });

  test('lets turns go on while they fit, without compacting again, and names the instructions', async () => {
    const rig = await startRig({ window: WINDOW, settings: { instructions: words(5000) } });
    const conversation = await seedShare(rig, 0.4);
    rig.sim.always('v1', { compactionTokens: 2050 });
    for (const text of [words(200), 'one', 'two']) await rig.say(conversation, text);
    expect(kinds(rig)).toEqual(['v1', 'turn', 'turn', 'turn']);
    expect((await rig.api.conversations.meter({ conversation })).notice).toMatch(/The instructions and tools take/);
  });

  test('pays for nothing when one message is larger than the window, and the next message still goes', async () => {
    const rig = await startRig({ window: WINDOW });
    const conversation = await seedShare(rig, 0.2);
    const failure = await rig.trySay(conversation, `${words(6000)} my fish is Bob. ${words(6000)}`);
    expect(failure).toMatchObject({ code: 'no-room', message: expect.stringMatching(/The newest turn takes/) });
    expect(kinds(rig)).toEqual([]);
    expect(await rig.say(conversation, 'What is my fish?')).toBe('Your fish is Bob.');
    expect(rig.history(conversation).checkpoints[0].cuts).toMatchObject({ splitTurns: 1 });
  });
});
