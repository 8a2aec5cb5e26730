import { expect, test } from 'vitest';
import { NOT_AHEAD, WINDOW, choose, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const REJECTED = { error: { status: 400, code: 'invalid_encrypted_content' } };
const encrypted = (request) => request.body.input.filter((item) => item.encrypted_content).map((item) => item.type);

test('B1: another account gets the originals, with a notice, and the first gets its checkpoint back', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.create();
  const { account: first } = await rig.api.conversations.get({ conversation });
  await rig.say(conversation, 'my dog is Rex.');
  await rig.compact(conversation);
  await rig.say(conversation, 'with reasoning');

  const other = await rig.api.accounts.addKey({ key: rig.sim.otherApiKey });
  await rig.api.conversations.update({ conversation, changes: { account: other.id } });
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
  expect(encrypted(rig.sim.requests.at(-1))).toEqual([]);
  expect(outline(rig.sim.requests.at(-1))).toContain('assistant: You said: my dog is Rex.');
  expect((await rig.api.conversations.meter({ conversation })).notice).toMatch(/rebuilt from the original/);
  expect((await rig.rows(conversation)).find((row) => row.kind === 'checkpoint').state).toBe('foreign');

  await rig.api.conversations.update({ conversation, changes: { account: first } });
  await rig.say(conversation, 'back');
  expect(encrypted(rig.sim.requests.at(-1))).toEqual(['compaction', 'reasoning']);
  expect((await rig.api.conversations.meter({ conversation })).notice).toBeNull();
});

test('B2: rejected reasoning is left out from then on, and the checkpoint stays', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  await rig.compact(conversation);
  await rig.say(conversation, 'one');
  rig.sim.script('turn', REJECTED);
  await rig.say(conversation, 'two');
  await rig.say(conversation, 'three');
  expect(rig.sim.of('turn').slice(1).map(encrypted)).toEqual([
    ['compaction', 'reasoning'],
    ['compaction'],
    ['compaction', 'reasoning'],
  ]);
});

test('B2: a rejected checkpoint gives way to the one before it, then to the originals, and can be tried again', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  for (const text of ['my dog is Rex.', 'one']) {
    await rig.say(conversation, text);
    await rig.compact(conversation);
  }
  await rig.say(conversation, 'two');
  rig.sim.always('turn', (request) => (encrypted(request).length > 0 ? REJECTED : undefined));
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
  expect(rig.sim.of('turn').slice(3).map(encrypted)).toEqual([
    ['compaction', 'reasoning'],
    ['compaction'],
    ['compaction'],
    [],
  ]);
  expect((await rig.messages(conversation)).filter((row) => row.text === 'What is my dog?')).toHaveLength(1);
  expect((await rig.api.conversations.meter({ conversation })).notice).toMatch(/could not read/);

  rig.sim.always('turn', undefined);
  const newest = (await rig.rows(conversation)).findLast((row) => row.kind === 'checkpoint');
  expect(newest.state).toBe('rejected');
  await rig.api.compaction.restore({ conversation, checkpoint: newest.id });
  await rig.say(conversation, 'again');
  expect(rig.sim.requests.at(-1).body.input[2]).toEqual(rig.sim.of('turn')[2].body.input[2]);
});

test.each(['manual', 'automatic'])('B2: a %s compaction that is refused an item also rebuilds', async (how) => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.3);
  await rig.compact(conversation);
  await rig.say(conversation, words(3000));
  rig.sim.always('v1', (request) => (encrypted(request).length > 0 ? REJECTED : undefined));
  if (how === 'manual') expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  expect(await rig.say(conversation, `What is my dog? ${words(5600)}`)).toBe('Your dog is Rex.');
  expect(rig.history(conversation).checkpoints[0].state).toBe('rejected');
});

test.each(['use-key', 'use-chatgpt'] as const)(
  'a key’s checkpoint that ChatGPT rejects is paid for once: %s',
  async (choice) => {
    const rig = await startRig({ account: 'codex', settings: { compaction: { useChatGPT: false } } });
    const conversation = await rig.seed(2, () => ['my dog is Rex.', 'Noted.']);
    await rig.api.accounts.addKey({ key: rig.sim.apiKey });
    await rig.compact(conversation);
    expect(await rig.trySay(conversation, 'What is my dog?')).toMatchObject({
      message: expect.stringContaining('compaction.useChatGPT'),
      choices: ['use-key', 'use-chatgpt'],
    });
    expect(await choose(rig, conversation, choice)).toBeNull();
    const last = rig.sim.requests.at(-1);
    expect([last.credential, encrypted(last)]).toEqual(
      choice === 'use-key' ? ['api-key', ['compaction']] : ['codex', []],
    );
    expect(kinds(rig).filter((kind) => kind !== 'turn')).toEqual(['v1']);
    // The simulator binds an item to its maker's organization, which is the very rejection under test.
    expect(rig.sim.malformed.splice(0).every((request) => request.credential === 'codex')).toBe(true);
  },
);
