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

test('100,000 turns make a chart of 120 points that keeps its peak and its compaction', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  rig.store.sql.run(
    `WITH RECURSIVE turn (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM turn WHERE n < 100000)
     INSERT INTO usage (conversation, purpose, identity, model, input_tokens, cached_tokens, output_tokens, checkpoint, estimate, created_at)
     SELECT ?, 'turn', 'a', 'm', iif(n = 54321, 9000, 100), 0, 10, iif(n > 54321, 1, NULL), 110, 0 FROM turn`,
    conversation,
  );
  const { points, usage } = await rig.api.analytics.overview({ conversation });
  expect([points.length, points.at(-1)?.turn]).toEqual([120, 100_000]);
  expect(points.filter((point) => point.isCompacted)).toEqual([
    { turn: 55_044, least: 110, most: 9010, isCompacted: true },
  ]);
  expect(usage).toMatchObject([{ outputTokens: 1_000_000, cost: null, unpricedRequests: 100_000 }]);
});
