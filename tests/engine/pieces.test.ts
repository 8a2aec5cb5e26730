import { expect, onTestFinished, test, vi } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { Entries } from '../../src/main/store/entries.ts';
import { WINDOW, choose, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const answersIn = (requests) =>
  requests
    .flatMap(outline)
    .flatMap((line) => /^assistant: answer (\d+)/.exec(line)?.[1] ?? [])
    .map(Number);
const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

test.each(['v1', 'v2', 'in-stream', 'summary'] as const)(
  'B3: three windows are folded in pieces by %s, after an estimate',
  async (strategy) => {
    const rig = await startRig({ window: WINDOW, settings: { compaction: { strategy } } });
    const conversation = await seedShare(rig, 3);
    const question = await rig.trySay(conversation, 'What is my dog?');
    expect(question).toMatchObject({ code: 'needs-compaction', choices: ['compact', 'skip'] });
    const promised = Number(/about (\d+) requests and [\d.]+k tokens, about \$0\.\d\d/.exec(question.message)[1]);
    expect(kinds(rig)).toEqual([]);

    expect(await choose(rig, conversation, 'compact')).toBeNull();
    expect((await rig.messages(conversation)).at(-1).text).toBe('Your dog is Rex.');
    expect(rig.sim.of(strategy).length).toBeLessThanOrEqual(promised);
    expect(rig.sim.requests.filter((request) => request.status !== 200)).toEqual([]);
    expect(answersIn(rig.sim.requests)).toEqual(upTo(60));
    expect(answersIn(rig.sim.of('turn'))).toContain(60);
    expect(rig.history(conversation).checkpoints).toHaveLength(1);
  },
);

test('up to three requests are made unasked, and on a plan the estimate is in tokens', async () => {
  const rig = await startRig({ account: 'codex', window: WINDOW });
  expect(await rig.say(await seedShare(rig, 2), 'What is my dog?')).toBe('Your dog is Rex.');
  expect((await rig.trySay(await seedShare(rig, 5), 'hello')).message).toMatch(/\d+k tokens\.$/);
});

test('Continue now sends the newest turns at once, and marks the rest as skipped', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 5);
  await rig.trySay(conversation, 'hello');
  expect(await choose(rig, conversation, 'skip')).toBeNull();
  expect(kinds(rig)).toEqual(['turn']);
  const kept = answersIn(rig.sim.requests);
  expect(kept).toEqual(upTo(100).slice(-kept.length));
  expect(kept.length).toBeGreaterThan(5);
  expect(rig.history(conversation).checkpoints).toMatchObject([
    { strategy: 'skip', cuts: { skippedMessages: 200 - 2 * kept.length } },
  ]);
});

test.each(['cancel', 'error', 'restart'])('finished pieces survive: %s', async (interruption) => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 3);
  const [first, second] = [rig.sim.hold('v1'), rig.sim.hold('v1', { reply: { error: { status: 400 } } })];
  await rig.api.compaction.start({ conversation });
  first.release();
  await second.reached;
  expect((await rig.job(conversation)).piece.number).toBe(2);
  if (interruption === 'cancel') await rig.api.compaction.cancel({ conversation });
  if (interruption === 'restart') await rig.restart();
  second.release();
  await rig.jobEnded(conversation);
  expect(rig.history(conversation).checkpoints).toEqual([]);

  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  expect(answersIn(rig.sim.requests.toSpliced(1, 1))).toEqual(upTo(60));
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
});

test('an overflow halves the piece, and nothing is dropped', async () => {
  const rig = await startRig({ window: WINDOW, simulator: { contextWindow: WINDOW * 0.4 } });
  const conversation = await seedShare(rig, 0.9);
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  const [whole, half] = rig.sim.requests;
  expect(half.inputTokens / whole.inputTokens).toBeCloseTo(0.5, 0);
  expect(answersIn(rig.sim.requests.filter((request) => request.status === 200))).toEqual(upTo(18));
});

test('a long job stops at the budget and goes on from there, inside one huge turn too', async () => {
  const rig = await startRig({ window: 2000 });
  const conversation = await rig.seed(1, () => ['Write a lot. my dog is Rex.', words(40_000)]);
  expect(await rig.compact(conversation)).toMatchObject({ problem: { code: 'request-budget', choices: ['continue'] } });
  expect(rig.sim.requests).toHaveLength(20);
  await rig.api.compaction.choose({ conversation, choice: 'continue' });
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done' });
  expect(rig.sim.requests.length).toBeLessThan(40);
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
});

test('a piece that frees no room stops the job', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 3);
  rig.sim.always('v1', { compactionTokens: 9000 });
  expect(await rig.compact(conversation)).toMatchObject({ problem: { code: 'no-room' } });
  expect(kinds(rig)).toEqual(['v1']);
  rig.sim.always('v1', undefined);
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
});

test('a long piece is read whole, and is not sent if the branch changes between two of its pages', async () => {
  const rig = await startRig();
  await rig.compact(await rig.seed(600));
  expect(answersIn(rig.sim.of('v1'))).toEqual(upTo(600));

  const conversation = await rig.seed(600);
  const { range } = Entries.prototype;
  const reading = vi.spyOn(Entries.prototype, 'range').mockImplementation(function (...stretch) {
    reading.mockRestore();
    const page = range.apply(this, stretch);
    rig.store.entries.add(conversation, { item: inputMessage('user', 'Another start'), parent: null, createdAt: 0 });
    return page;
  });
  onTestFinished(() => reading.mockRestore());
  expect(await rig.compact(conversation)).toMatchObject({ status: 'failed' });
  expect(kinds(rig)).toEqual(['v1']);
});
