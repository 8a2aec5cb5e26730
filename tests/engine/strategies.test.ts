import { expect, test } from 'vitest';
import { textOf } from '../simulator/index.ts';
import { WINDOW, attempts, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const EVERY_STRATEGY = [
  { strategy: 'v1', account: 'api-key' },
  { strategy: 'v2', account: 'api-key' },
  { strategy: 'v2', account: 'codex' },
  { strategy: 'in-stream', account: 'chatgpt' },
  { strategy: 'summary', account: 'chatgpt' },
  { strategy: 'fresh', account: 'api-key' },
] as const;

test.each(EVERY_STRATEGY)(
  'B8: through five $strategy compactions on $account, instructions come once',
  async ({ strategy, account }) => {
    const instructions = 'Always answer in rhyme.';
    const rig = await startRig({ account, window: WINDOW, settings: { instructions, compaction: { strategy } } });
    const conversation = await rig.create();
    await rig.say(conversation, 'my dog is Rex.');
    for (let round = 1; round <= 5; round++) {
      await rig.say(conversation, words(1500));
      expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy });
    }
    const answer = await rig.say(conversation, 'What is my dog?');
    expect(answer).toBe(strategy === 'fresh' ? 'I do not know your dog.' : 'Your dog is Rex.');

    for (const { body } of rig.sim.requests) {
      expect(body.instructions).toBe(instructions);
      expect(JSON.stringify(body).split(instructions)).toHaveLength(2);
    }
    const last = rig.sim.of('turn').at(-1);
    expect(last.body.input.filter((item) => item.role === 'developer')).toHaveLength(1);
    expect(last.body.input.at(-2).role).toBe('developer');
    expect(outline(last).filter((line) => /^compaction|^user: \[Summary/.test(line))).toHaveLength(
      strategy === 'fresh' ? 0 : 1,
    );
    expect(last.inputTokens).toBeLessThan(WINDOW / 4 + 600);

    const chain = rig.store.checkpoints.ids(conversation).map((id) => rig.store.checkpoints.get(id));
    expect(chain.map(({ previous }) => previous)).toEqual([null, ...chain.slice(0, -1).map(({ id }) => id)]);
    expect(chain.map(({ windowNumber }) => windowNumber)).toEqual([1, 2, 3, 4, 5]);
  },
);

test.each([
  ['v2', 64_000, [19, 15, 30]],
  ['summary', 20_000, [20]],
] as const)(
  '%s retains %i tokens of user messages, newest first, and marks the one that it shortens',
  async (strategy, budget, sizes) => {
    const rig = await startRig();
    const conversation = await rig.seed(4, (turn) => [`start ${words(turn === 3 ? 15_000 : 30_000)} end`, 'Noted.']);
    await rig.compact(conversation, { strategy });
    await rig.say(conversation, 'next');
    const retained = rig.sim
      .of('turn')[0]
      .body.input.map(textOf)
      .filter((text) => text.startsWith('start'));
    expect(retained).toHaveLength(sizes.length);
    retained.forEach((text, index) => expect(text.length / 4000 / sizes[index]).toBeCloseTo(1, 0));
    expect(retained[0]).toMatch(/^start cat .*\n\[… about \d+ tokens left out …\]\n.* end$/s);
    expect(rig.sim.of('turn')[0].inputTokens).toBeLessThan(budget * 1.05);
    expect(rig.history(conversation).checkpoints[0].cuts).toEqual({ shortenedMessages: 1 });
  },
);

test('a focus makes it a summary, and reaches the prompt alone', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  expect(await rig.compact(conversation, { focus: 'keep the API decisions' })).toMatchObject({ strategy: 'summary' });
  expect(outline(rig.sim.of('summary')[0]).at(-1)).toMatch(/^user: Write a handoff summary.*keep the API decisions$/s);
  await rig.say(conversation, 'next');
  expect(JSON.stringify(rig.sim.of('turn')[0].body)).not.toMatch(/handoff|API decisions/);
});

test('B6: after V1 answers 404, Summary takes over, says so, and is remembered for that account', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  rig.sim.always('v1', { error: { status: 404 } });
  const job = await rig.compact(conversation);
  expect(job).toMatchObject({
    status: 'done',
    strategy: 'summary',
    notes: [expect.stringContaining('Summary took over')],
  });
  expect(attempts(rig)).toMatchObject([
    { strategy: 'v1', status: 'failed' },
    { strategy: 'summary', status: 'completed' },
  ]);

  await rig.restart();
  await rig.compact(await rig.seed(1));
  expect(kinds(rig)).toEqual(['v1', 'summary', 'summary']);

  rig.sim.always('v1', undefined);
  await rig.compact(await rig.seed(1), { strategy: 'v1' });
  expect(await rig.compact(await rig.seed(1))).toMatchObject({ strategy: 'v1' });
});

test('a reply with no item is an error, not a refusal: the summary is offered, and nothing is remembered', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.seed(2);
  rig.sim.script('v2', { compactionItems: 0 });
  expect(await rig.compact(conversation)).toMatchObject({ problem: { choices: ['summary'] } });
  await rig.api.compaction.choose({ conversation, choice: 'summary' });
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done', strategy: 'summary' });
  expect(await rig.compact(await rig.seed(1))).toMatchObject({ strategy: 'v2' });
});

test('Sign in with ChatGPT compacts in-stream under its ordinary instructions, and a short prefix by summary', async () => {
  const rig = await startRig({ account: 'chatgpt', window: WINDOW });
  const conversation = await seedShare(rig, 0.5);
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'in-stream' });
  await rig.say(conversation, 'next');
  expect(rig.sim.of('in-stream')[0].body.instructions).toBe(rig.sim.of('turn')[0].body.instructions);
  expect(outline(rig.sim.of('turn')[0]).slice(-2)).toEqual(['compaction', 'user: next']);
  expect(await rig.compact(await rig.seed(1))).toMatchObject({ status: 'done', strategy: 'summary' });
});

test.each([
  [{ text: ' \n' }, /blank/],
  [{ refusal: 'I cannot help with that.' }, /refusal/],
  [{ text: 'Half a', incomplete: 'max_output_tokens' }, /cut off/],
  [{ text: 'Half a', cut: 'close' }, /connection was cut/],
] as const)('B7: a summary of %o commits nothing', async (reply, cause) => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  const before = rig.history(conversation);
  rig.sim.always('summary', reply);
  expect((await rig.compact(conversation, { strategy: 'summary' })).problem.message).toMatch(cause);
  expect(rig.history(conversation)).toEqual(before);
});

test('B14: only compaction uses the compaction model, its cost is counted, and its failure offers the other', async () => {
  const rig = await startRig({ settings: { model: 'gpt-6-sol', compaction: { model: 'gpt-6-luna' } } });
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  await rig.say(conversation, 'next');
  const [compaction, turn] = rig.store.sql.all<Record<string, number>>(
    'SELECT * FROM usage WHERE conversation = ?',
    conversation,
  );
  expect([compaction.model, turn.model]).toEqual(['gpt-6-luna', 'gpt-6-sol']);
  expect(compaction.cost).toBeCloseTo((compaction.input_tokens * 0.1 + compaction.output_tokens * 0.5) / 1e6, 12);

  rig.sim.script('v1', { error: { status: 404, code: 'model_not_found' } });
  expect((await rig.compact(conversation)).problem.choices[0]).toBe('conversation-model');
  await rig.api.compaction.choose({ conversation, choice: 'conversation-model' });
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done' });
  expect(rig.sim.of('v1').at(-1).body.model).toBe('gpt-6-sol');
});
