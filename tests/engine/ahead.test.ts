import { expect, test } from 'vitest';
import { NOT_AHEAD, WINDOW, attempts, choose, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

async function preparing(share = 0.75) {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, share);
  const gate = rig.sim.hold('v1');
  await rig.say(conversation, words(100));
  const request = await gate.reached;
  const finish = async () => {
    gate.release();
    expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'prepared', trigger: 'ahead' });
  };
  return { rig, conversation, gate, request, finish };
}

test.each([
  { account: 'api-key', kind: 'v1' },
  { account: 'codex', kind: 'v2' },
  { account: 'chatgpt', kind: 'in-stream' },
] as const)(
  'ten $kind windows pass with no turn waiting, when a compaction lasts five turns of 3%',
  async ({ account, kind }) => {
    const rig = await startRig({ account, window: WINDOW });
    const conversation = await rig.create();
    await rig.say(conversation, 'my dog is Rex.');
    rig.sim.always('turn', { text: words(140), reasoning: '' });
    let gate = rig.sim.hold(kind);
    let turnsHeld = 0;
    while (rig.store.checkpoints.ids(conversation).length < 10) {
      await rig.say(conversation, words(130));
      if ((await rig.job(conversation))?.status !== 'running' || turnsHeld++ < 5) continue;
      await gate.reached;
      gate.release();
      await rig.jobEnded(conversation);
      gate = rig.sim.hold(kind);
      turnsHeld = 0;
    }
    const [, second, third] = rig.sim.of('turn');
    expect((third.inputTokens - second.inputTokens) / WINDOW).toBeCloseTo(0.03, 2);
    expect(rig.events.filter((event) => event.type === 'conversation' && event.conversation.waitingFor)).toEqual([]);
    expect(Math.max(...rig.sim.requests.map((request) => request.inputTokens))).toBeLessThanOrEqual(WINDOW);
    expect(attempts(rig).map(({ trigger, status }) => `${trigger} ${status}`)).toEqual(
      Array(10).fill('ahead completed'),
    );
    rig.sim.always('turn', undefined);
    expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
  },
);

test('B10: turns made while it prepares follow the checkpoint, which waits for the limit and outlasts a restart', async () => {
  const { rig, conversation, finish } = await preparing();
  await rig.say(conversation, 'one');
  await rig.say(conversation, 'two');
  const before = rig.history(conversation);
  await finish();
  expect(rig.history(conversation)).toEqual(before);
  await rig.restart();
  expect((await rig.api.conversations.meter({ conversation })).isPrepared).toBe(true);

  await rig.say(conversation, words(1500));
  const sent = outline(rig.sim.of('turn').at(-1)).filter((line) => line !== 'reasoning');
  expect(sent).toContain('compaction');
  expect(sent.slice(-5, -1)).toEqual([
    'user: one',
    'assistant: You said: one',
    'user: two',
    'assistant: You said: two',
  ]);
  expect(rig.sim.of('v1')).toHaveLength(1);
});

test('B10: an edit inside its prefix survives, and the stale result is not used', async () => {
  const { rig, conversation, gate } = await preparing();
  const replacing = (await rig.messages(conversation))[20].id;
  await rig.api.chat.send({ conversation, text: 'my dog is Fido.', replacing });
  await rig.replyEnded(conversation);
  gate.release();
  await rig.jobEnded(conversation);
  expect(await rig.say(conversation, `What is my dog? ${words(4200)}`)).toBe('Your dog is Fido.');
  expect(
    attempts(rig)
      .map(({ trigger, status }) => `${trigger} ${status}`)
      .slice(0, 2),
  ).toEqual(['ahead prepared', 'auto completed']);
});

test('a turn at the limit goes ahead while it fits, and otherwise joins the job', async () => {
  const { rig, conversation, gate } = await preparing(0.85);
  await rig.say(conversation, words(450));
  const waiting = rig.next('conversation', (event) => event.conversation.waitingFor);
  await rig.api.chat.send({ conversation, text: words(1000) });
  await waiting;
  gate.release();
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect(kinds(rig)).toEqual(['turn', 'v1', 'turn', 'turn']);
});

test('a manual job replaces it', async () => {
  const { rig, conversation, request } = await preparing();
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', trigger: 'manual' });
  expect(await request.closed).toBe('aborted');
});

test.each([{}, { error: { status: 400 } }])(
  'B16: ten turns above 75%% pay for one job, answered with %o',
  async (reply) => {
    const rig = await startRig({ window: WINDOW });
    const conversation = await seedShare(rig, 0.8);
    rig.sim.always('v1', reply);
    for (let turn = 0; turn < 10; turn++) {
      await rig.say(conversation, 'more');
      await rig.jobEnded(conversation);
      if (turn === 5) await rig.restart();
    }
    expect(rig.sim.of('v1')).toHaveLength(1);
  },
);

test('B16: once the checkpoint before it is undone, the result is not applied, and Pleat asks first', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.5);
  await rig.compact(conversation);
  while (!(await rig.api.conversations.meter({ conversation })).isPrepared) {
    await rig.say(conversation, words(600));
    await rig.jobEnded(conversation);
  }
  rig.store.checkpoints.setState(conversation, rig.store.checkpoints.ids(conversation)[0], 'undone');
  const requests = rig.sim.requests.length;
  expect(await rig.trySay(conversation, 'next')).toMatchObject({
    code: 'needs-compaction',
    message: expect.stringMatching(/undid/),
  });
  expect(rig.sim.requests).toHaveLength(requests);
  expect(await choose(rig, conversation, 'compact')).toBeNull();
  expect(attempts(rig).map(({ status }) => status)).toEqual(['completed', 'prepared', 'completed']);
});

/** A manual compaction of the first turns, which a new message overtakes, in a window three fifths full. */
async function afterLostRace(turns: number) {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.6);
  const gate = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation, upTo: (await rig.messages(conversation))[turns * 2 - 1].id });
  await gate.reached;
  await rig.say(conversation, 'meanwhile');
  gate.release();
  expect(await rig.jobEnded(conversation)).toMatchObject({ problem: { choices: ['apply-anyway'] } });
  rig.sim.always('turn', { text: 'Yes.', reasoning: '' });
  const outcomes = () => attempts(rig).map(({ trigger, status }) => `${trigger} ${status}`);
  return { rig, conversation, outcomes };
}

test('a result that lost a race stands in for work ahead when it frees enough', async () => {
  const { rig, conversation, outcomes } = await afterLostRace(12);
  await rig.api.compaction.dismiss({ conversation });
  await rig.say(conversation, words(1700));
  await rig.say(conversation, words(1500));
  expect(outcomes()).toEqual(['manual completed']);
});

test('one that frees too little gives way, once its offer is off the screen, and no turn waits', async () => {
  const { rig, conversation, outcomes } = await afterLostRace(1);
  await rig.say(conversation, words(1700));
  expect(await rig.job(conversation)).toMatchObject({ status: 'failed', trigger: 'manual' });

  await rig.api.compaction.dismiss({ conversation });
  const gate = rig.sim.hold('v1');
  await rig.say(conversation, 'more');
  expect(await rig.job(conversation)).toMatchObject({ status: 'running', trigger: 'ahead' });
  await rig.say(conversation, words(1300));
  await gate.reached;
  gate.release();
  await rig.jobEnded(conversation);
  await rig.say(conversation, 'next');
  expect(outcomes()).toEqual(['manual conflict', 'ahead completed']);
  expect(rig.events.filter((event) => event.type === 'conversation' && event.conversation.waitingFor)).toEqual([]);
});

test('it can be turned off', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  await rig.say(await seedShare(rig, 0.8), 'more');
  expect(await rig.api.compaction.jobs()).toEqual([]);
});
