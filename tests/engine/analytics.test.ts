import { expect, test } from 'vitest';
import { startRig } from './rig.ts';

test('every attempt is recorded with its cause, figures and windows, and its usage is kept apart', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const overview = () => rig.api.analytics.overview({ conversation });
  expect(await overview()).toEqual({ points: [], usage: [], compactions: 0, isJustCompacted: false });

  await rig.say(conversation, 'one '.repeat(200));
  await rig.compact(conversation);
  expect(await overview()).toMatchObject({ compactions: 1, isJustCompacted: true });
  await rig.say(conversation, 'two');
  rig.sim.script('v1', { error: { status: 404 } });
  await rig.compact(conversation);
  await rig.say(conversation, 'three');

  const page = await rig.api.analytics.attempts({ conversation, limit: 2 });
  const cause = { trigger: 'manual', reason: 'user_requested', phase: 'standalone_turn' };
  const [first, second] = [`${conversation}:1`, `${conversation}:2`];
  expect(page).toMatchObject({
    hasOlder: true,
    attempts: [
      { ...cause, status: 'completed', implementation: 'responses', window: second, previousWindow: first },
      { status: 'failed', error: expect.any(String), window: null, tokensAfter: null, spentTokens: 0, cost: null },
    ],
  });
  const older = await rig.api.analytics.attempts({ conversation, limit: 2, before: page.attempts[1].id });
  expect(older).toMatchObject({
    hasOlder: false,
    attempts: [{ implementation: 'responses_compact', window: first, previousWindow: `${conversation}:0` }],
  });

  const { points, usage, isJustCompacted } = await overview();
  expect([...points.map((point) => point.isCompacted), isJustCompacted]).toEqual([false, true, true, false]);
  const inputTokens = rig.sim.of('turn').reduce((sum, request) => sum + request.inputTokens, 0);
  expect(usage).toMatchObject([
    { purpose: 'replies', requests: 3, inputTokens },
    { purpose: 'compaction', requests: 2 },
  ]);
  expect(usage[1].cost).toBeGreaterThan(0);
  expect(usage[1].cost).toBeCloseTo(page.attempts[0].cost! + older.attempts[0].cost!, 10);
});

test('a chart stays within 120 points, which keep the peak and the compaction', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const common = { purpose: 'turn', identity: 'a', model: 'm', cachedTokens: 0, cost: null, createdAt: 0 } as const;
  const sizeOf = (turn: number) => (turn === 1234 ? 9000 : 100 + (turn % 37));
  let turns = 0;
  for (const [length, run] of [
    [120, 1],
    [121, 2],
    [240, 2],
    [241, 4],
    [3001, 32],
  ]) {
    rig.store.write(() => {
      while (turns < length) {
        const counts = { inputTokens: sizeOf(++turns) - 10, outputTokens: 10, estimate: 110 };
        rig.store.usage.record(conversation, { ...common, ...counts, checkpoint: turns > 1234 ? 1 : undefined });
      }
    });
    const expected = Array.from({ length: Math.ceil(length / run) }, (_, index) => {
      const [before, turn] = [index * run, Math.min(length, (index + 1) * run)];
      const sizes = Array.from({ length: turn - before }, (_, offset) => sizeOf(before + offset + 1));
      return { turn, least: Math.min(...sizes), most: Math.max(...sizes), isCompacted: before < 1235 && turn >= 1235 };
    });
    expect(await rig.api.analytics.overview({ conversation })).toMatchObject({
      points: expected,
      usage: [{ outputTokens: 10 * length, cost: null, unpricedRequests: length }],
    });
  }
});
