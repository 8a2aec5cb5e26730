import { describe, expect, test } from 'vitest';
import { NATIVE, outline, startRig } from './rig.ts';

test.each([
  { ...NATIVE[0], fault: { compactionItems: 0 }, cause: /no compaction item/, requests: 1 },
  { ...NATIVE[1], fault: { compactionItems: 0 }, cause: /no compaction item/, requests: 1 },
  { ...NATIVE[1], fault: { compactionItems: 2 }, cause: /2 compaction items/, requests: 1 },
  { ...NATIVE[1], fault: { cut: 'close', after: 'item' }, cause: /connection was cut/, requests: 3 },
  { ...NATIVE[1], fault: { failed: 'server_error' }, cause: /error on its side/, requests: 3 },
  { ...NATIVE[0], fault: { error: { status: 429, code: 'insufficient_quota' } }, cause: /out of credit/, requests: 1 },
] as const)('A1, ORCMP-002: $kind with $fault changes nothing and names the cause', async (example) => {
  const rig = await startRig({ account: example.account });
  const conversation = await rig.seed(2);
  const before = rig.history(conversation);
  rig.sim.always(example.kind, example.fault);
  expect(await rig.compact(conversation)).toMatchObject({
    status: 'failed',
    problem: { message: expect.stringMatching(example.cause) },
  });
  expect(rig.sim.requests).toHaveLength(example.requests);
  expect(rig.history(conversation)).toEqual(before);
});

test('ORCMP-009: conversations compact side by side, one job to each', async () => {
  const rig = await startRig();
  const [first, second] = [await rig.seed(1), await rig.seed(1)];
  const gate = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation: first });
  await gate.reached;
  await expect(rig.compact(first)).rejects.toMatchObject({ data: { code: 'busy' } });
  expect(await rig.compact(second)).toMatchObject({ status: 'done' });
  gate.release();
  expect(await rig.jobEnded(first)).toMatchObject({ status: 'done' });
});

describe.each(NATIVE)('$kind', ({ kind, account }) => {
  async function heldJob(at: 'headers' | 'mid-stream' = 'headers') {
    const rig = await startRig({ account });
    const conversation = await rig.seed(2);
    const before = rig.history(conversation);
    const gate = rig.sim.hold(kind, { at });
    const job = await rig.api.compaction.start({ conversation });
    return { rig, conversation, before, gate, job, request: await gate.reached };
  }

  test('ORCMP-009, A3: it returns at once, beats through 90 silent seconds, then asks windows to reload', async () => {
    const { rig, conversation, gate, job } = await heldJob();
    expect(job.status).toBe('running');
    rig.events.length = 0;
    rig.clock.advance(90_000);
    await rig.drain();
    expect(rig.events.map((event) => [event.job.phase, event.job.elapsedMs])).toEqual(
      Array.from({ length: 90 }, (_, second) => ['requesting', (second + 1) * 1000]),
    );
    gate.release();
    expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done', elapsedMs: 90_000 });
    expect(rig.events).toContainEqual({ type: 'history', conversation });
  });

  test('A3: a dropped connection is tried again, and Cancel works during the wait', async () => {
    const rig = await startRig({ account });
    const conversation = await rig.seed(1);
    rig.sim.script(kind, { cut: 'reset', after: 'headers' });
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });

    await rig.say(conversation, 'more');
    rig.sim.script(kind, { error: { status: 503, headers: { 'retry-after-ms': '30000' } } });
    const waiting = rig.next('job', ({ job }) => job.phase === 'retrying');
    await rig.api.compaction.start({ conversation });
    await waiting;
    await rig.api.compaction.cancel({ conversation });
    expect(await rig.job(conversation)).toMatchObject({ status: 'cancelled' });
    await rig.quit();
    expect(rig.sim.of(kind)).toHaveLength(3);
  });

  test.each(['headers', 'mid-stream'] as const)(
    'ORCMP-010, A4: Cancel at %s closes the socket for good',
    async (at) => {
      const { rig, conversation, before, gate, request } = await heldJob(at);
      await rig.api.compaction.cancel({ conversation });
      expect(await request.closed).toBe('aborted');
      gate.release();
      expect(await rig.job(conversation)).toMatchObject({ status: 'cancelled' });
      await expect(rig.api.compaction.choose({ conversation, choice: 'apply-anyway' })).rejects.toMatchObject({
        data: { code: 'not-found' },
      });
      await rig.quit();
      expect(rig.history(conversation)).toEqual(before);
    },
  );

  test('ORCMP-011: a new message fails the commit, and Apply anyway needs no second request', async () => {
    const { rig, conversation, gate } = await heldJob();
    await rig.say(conversation, 'meanwhile');
    const changed = rig.history(conversation);
    gate.release();
    expect(await rig.jobEnded(conversation)).toMatchObject({
      problem: { code: 'conflict', choices: ['apply-anyway'] },
    });
    expect(rig.history(conversation)).toEqual(changed);

    await rig.api.compaction.choose({ conversation, choice: 'apply-anyway' });
    await rig.say(conversation, 'next');
    expect(outline(rig.sim.of('turn').at(-1)).slice(2, 4)).toEqual(['compaction', 'user: meanwhile']);
    expect(rig.sim.of(kind)).toHaveLength(1);
  });

  test('ORCMP-011: after an edit inside the prefix the result cannot be applied', async () => {
    const { rig, conversation, gate } = await heldJob();
    await rig.api.chat.send({ conversation, text: 'edited', replacing: (await rig.messages(conversation))[2].id });
    await rig.replyEnded(conversation);
    gate.release();
    expect(await rig.jobEnded(conversation)).toMatchObject({ problem: { code: 'conflict', choices: undefined } });
    await expect(rig.api.compaction.choose({ conversation, choice: 'apply-anyway' })).rejects.toMatchObject({
      data: { code: 'not-found' },
    });
    expect(rig.history(conversation).checkpoints).toEqual([]);
  });

  test('a title, a draft or a toggle is no conflict', async () => {
    const { rig, conversation, gate } = await heldJob();
    await rig.api.conversations.update({ conversation, changes: { title: 'New', transcriptMode: 'placeholder' } });
    await rig.api.drafts.save({ conversation, text: 'typing' });
    gate.release();
    expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done' });
    expect(await rig.api.drafts.get({ conversation })).toBe('typing');
  });

  test('deleting the conversation ends its job', async () => {
    const { rig, conversation, request } = await heldJob();
    await rig.api.conversations.delete({ conversation });
    expect(await request.closed).toBe('aborted');
    expect(await rig.api.compaction.jobs()).toEqual([]);
  });
});
