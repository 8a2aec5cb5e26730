import { expect, test } from 'vitest';
import { NOT_AHEAD, WINDOW, choose, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const REJECTED = { error: { status: 400, code: 'invalid_encrypted_content' } };
const CALL = { toolCall: { name: 'read', arguments: {} } };
const reader = (tokens: number) => ({ name: 'read', description: 'Reads', parameters: {}, run: () => words(tokens) });

test('a turn whose account changes while it waits makes room for the new one', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 1.5);
  const other = await rig.api.accounts.addKey({ key: rig.sim.otherApiKey });
  const gate = rig.sim.hold('v1');
  await rig.api.chat.send({ conversation, text: 'What is my dog?' });
  await gate.reached;
  await rig.api.conversations.update({ conversation, changes: { account: other.id } });
  gate.release();
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect(rig.sim.of('turn').map((request) => request.inputTokens < WINDOW)).toEqual([true]);
});

test.each(['edit', 'account'])('a turn does not wait for work ahead that it cannot use: %s', async (change) => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.8);
  const gate = rig.sim.hold('v1');
  await rig.say(conversation, 'more');
  const ahead = await gate.reached;
  const replacing = change === 'edit' ? (await rig.messages(conversation))[20].id : undefined;
  if (!replacing) {
    const other = await rig.api.accounts.addKey({ key: rig.sim.otherApiKey });
    await rig.api.conversations.update({ conversation, changes: { account: other.id } });
  }
  const waiting = rig.next('conversation', (event) => event.conversation.waitingFor);
  await rig.api.chat.send({ conversation, text: words(5000), replacing });
  await waiting;
  expect(rig.events.findLast((event) => event.type === 'job').job.trigger).toBe('auto');
  expect(await ahead.closed).toBe('aborted');
  gate.release();
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
});

test('a piece made on a checkpoint that is undone meanwhile is not resumed from', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 2);
  await rig.compact(conversation, { strategy: 'fresh', upTo: (await rig.messages(conversation))[1].id });
  const gate = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation });
  await gate.reached;
  rig.store.checkpoints.setState(conversation, rig.store.checkpoints.ids(conversation)[0], 'undone');
  gate.release();
  expect(await rig.jobEnded(conversation)).toMatchObject({ problem: { code: 'conflict' } });
  await rig.compact(conversation);
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
});

test('Continue now in mid-turn sends no compaction request, and keeps the turn under way', async () => {
  const rig = await startRig({ window: WINDOW, settings: { compaction: { auto: false } }, tools: [reader(3000)] });
  const conversation = await seedShare(rig, 0.8);
  rig.sim.script('turn', CALL);
  expect(await rig.trySay(conversation, 'read it')).toMatchObject({ choices: ['compact', 'skip'] });
  expect(await choose(rig, conversation, 'skip')).toBeNull();
  expect(kinds(rig)).not.toContain('v1');
  expect(outline(rig.sim.requests.at(-1))).toContain('user: read it');
});

test('Continue now offers to compact when the turn under way is too large by itself', async () => {
  const rig = await startRig({ window: WINDOW, settings: { compaction: { auto: false } }, tools: [reader(12_000)] });
  const conversation = await seedShare(rig, 0.2);
  rig.sim.script('turn', CALL);
  await rig.trySay(conversation, 'read it');
  expect(await choose(rig, conversation, 'skip')).toMatchObject({ code: 'no-room', choices: ['compact'] });
  expect(rig.history(conversation).checkpoints).toEqual([]);
  expect(await choose(rig, conversation, 'compact')).toBeNull();
});

test('an accepted estimate adds to the budget once, however often the turn compacts', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD, tools: [reader(9200)] });
  const conversation = await seedShare(rig, 4);
  const { message } = await rig.trySay(conversation, 'read on');
  rig.sim.always('turn', () => (rig.sim.requests.length < 60 ? CALL : undefined));
  expect(await choose(rig, conversation, 'compact')).toMatchObject({ code: 'request-budget' });
  expect(rig.sim.requests).toHaveLength(20 + Number(/about (\d+) requests/.exec(message)[1]));
});

test('compactions that are refused every checkpoint give the rest up together, and ask before a large rebuild', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 7);
  const messages = await rig.messages(conversation);
  for (let end = 19; end < 240; end += 20) await rig.compact(conversation, { upTo: messages[end].id });
  const isEncrypted = (request) => request.body.input.some((item) => item.encrypted_content);
  const before = rig.sim.requests.length;
  let hasRebuilt = false;
  const originals = (request) => (hasRebuilt ||= !isEncrypted(request));
  rig.sim.always('v1', (request) => (originals(request) ? undefined : REJECTED));
  expect(await rig.trySay(conversation, 'What is my dog?')).toMatchObject({ code: 'needs-compaction' });
  let failure;
  do failure = await choose(rig, conversation, 'compact');
  while (failure && rig.sim.requests.length - before <= 3);
  expect(failure).toBeNull();
  expect(rig.sim.requests.slice(before).findIndex((request) => !isEncrypted(request))).toBe(3);
});

test('quitting while a turn waits for its compaction does not count as cancelling it', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.9);
  const gate = rig.sim.hold('v1');
  await rig.api.chat.send({ conversation, text: words(300) });
  await gate.reached;
  await rig.restart();
  expect(rig.store.sql.value('SELECT status FROM attempt')).toBe('interrupted');
});
