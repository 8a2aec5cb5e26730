import { expect, test } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { NOT_AHEAD, WINDOW, choose, kinds, seedShare, words } from './lifecycle.ts';
import { type Rig, startRig } from './rig.ts';

const lastInput = (rig: Rig) => rig.sim.of('turn').at(-1).body.input;
const timesSent = (rig: Rig, text: string) => JSON.stringify(lastInput(rig)).split(text).length - 1;

test.each([
  ['v1', 'api-key'],
  ['v2', 'codex'],
  ['in-stream', 'chatgpt'],
  ['summary', 'api-key'],
  ['fresh', 'api-key'],
] as const)('D3: every kind of pin is sent whole, once, through three %s compactions', async (strategy, account) => {
  const rig = await startRig({ account, window: 20_000, settings: NOT_AHEAD });
  // The long message straddles what a checkpoint keeps, so its copy there loses the middle.
  const long = `begin ${words(2600)}marrow ${words(2600)}end`;
  const conversation = await rig.seed(2, (turn) => (turn === 1 ? [long, 'Noted'] : ['Gate code?', 'It is quince']));
  const item = inputMessage('user', 'Read this lease');
  item.content.unshift({ type: 'attachment', id: null, name: 'a.txt', mime: 'text/plain', size: 9, text: 'rent due' });
  rig.store.entries.add(conversation, { item, createdAt: rig.clock.now() });
  rig.sim.always('turn', { text: words(1700) });
  rig.sim.always('summary', { text: 'A summary' });
  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);

  const rows = await rig.messages(conversation);
  for (const index of [0, 3, 4, 4]) await rig.api.pins.add({ conversation, entry: rows[index].id });
  await rig.api.pins.saveNote({ conversation, text: 'Use metric units' });
  expect((await rig.messages(conversation)).map((row) => !!row.pin)).toEqual([true, false, false, true, true, false]);

  for (let round = 0; round <= 3; round++) {
    if (round > 0) expect((await rig.compact(conversation, { strategy })).status).toBe('done');
    await rig.say(conversation, `round ${round}`);
    const pins = [long, 'It is quince', 'rent due', 'Read this lease', 'Use metric units'];
    expect(pins.map((text) => timesSent(rig, text))).toEqual([1, 1, 1, 1, 1]);
    expect((await rig.api.conversations.meter({ conversation })).pins).toBeGreaterThan(4500);
  }
});

test('a new pin leaves the cached prefix alone, and a rewritten or removed one reaches the next request', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  await rig.say(conversation, 'one');
  const before = lastInput(rig);
  const { revision } = rig.history(conversation);
  await rig.api.pins.add({ conversation, entry: (await rig.messages(conversation))[1].id });
  await rig.api.pins.saveNote({ conversation, text: 'Be brief' });
  await rig.api.pins.saveNote({ conversation, text: 'Be brief' });
  expect(rig.history(conversation).revision).toBe(revision);
  await rig.say(conversation, 'two');
  const pinned = lastInput(rig);
  expect(pinned.slice(0, before.length)).toEqual(before);
  await rig.say(conversation, 'three');
  expect(lastInput(rig).slice(0, pinned.length)).toEqual(pinned);

  // V1 echoes the pins that it was sent, which must not outlive them.
  await rig.compact(conversation);
  await rig.restart();
  const [message, note, ...rest] = await rig.api.pins.list({ conversation });
  expect([message.text, note.text, rest]).toEqual(['answer 1', 'Be brief', []]);
  await rig.api.pins.remove({ conversation, pin: message.id });
  await rig.api.pins.saveNote({ conversation, pin: note.id, text: 'Be thorough' });
  await rig.say(conversation, 'four');
  expect(['answer 1', 'Be brief', 'Be thorough'].map((text) => timesSent(rig, text))).toEqual([0, 0, 1]);

  await expect(rig.api.pins.saveNote({ conversation, text: ' ' })).rejects.toThrow('Type a note');
  await expect(rig.api.pins.add({ conversation: await rig.seed(1), entry: message.entry })).rejects.toThrow('not on');
});

test.each([
  { pin: 1.1, message: 0, choices: ['without-pins'] },
  { pin: 0.5, message: 0.5, choices: ['without-pins'] },
  { pin: 0.7, message: 0, choices: ['without-pins', 'compact'] },
])('D3: pins that cannot fit lead to a choice before anything is paid for: %j', async ({ pin, message, choices }) => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.3);
  await rig.api.pins.saveNote({ conversation, text: `heron ${words(WINDOW * pin)}` });
  rig.sim.always('turn', { text: 'Yes' });
  const failure = await rig.trySay(conversation, `Well? ${words(WINDOW * message)}`);
  expect(failure).toMatchObject({ code: 'pins-too-large', choices });
  expect(kinds(rig)).toEqual([]);

  expect(await choose(rig, conversation, 'without-pins')).toBeNull();
  expect([kinds(rig), timesSent(rig, 'heron')]).toEqual([['turn'], 0]);
  expect(await rig.api.pins.list({ conversation })).toHaveLength(1);
});
