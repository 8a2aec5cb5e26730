import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { exportJson } from '../../src/main/transfer/export-json.ts';
import { exportMarkdown } from '../../src/main/transfer/export-markdown.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { bring, file } from './importing.ts';
import { WINDOW, kinds, words } from './lifecycle.ts';
import { type Rig, outline, startRig } from './rig.ts';

/** The entry that a click on the look-up's first source leads to. */
async function firstSourceIn(rig: Rig, conversation: string) {
  const { tool } = (await rig.rows(conversation)).find(({ kind }) => kind === 'tool');
  const number = tool.recall.sources.find(({ speaker }) => speaker === 'user').entry;
  return rig.api.transcript.cited({ conversation, number });
}

/** Waits until nothing deleted is left, and the log is cleared. */
async function purged(rig: Rig) {
  await expect.poll(() => rig.store.sql.value(`SELECT 1 FROM conversation WHERE state <> 'listed'`)).toBeUndefined();
}

/** A secret in the second turn, with two replies and a pin, folded twice and looked up in between. */
async function withSecret() {
  const rig = await startRig();
  const conversation = await rig.create();
  await rig.say(conversation, 'my dog is Rex.');
  await rig.compact(conversation);
  await rig.say(conversation, 'my password is xylophone.');
  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);
  const secret = (await rig.messages(conversation))[2];
  rig.store.pins.add(conversation, { entry: secret.id, author: 'user', text: secret.text });
  await rig.compact(conversation);
  rig.sim.script('turn', { toolCall: { name: 'recall', arguments: { query: 'password' } } }, { text: 'Found it.' });
  await rig.say(conversation, 'Look it up');
  return { rig, conversation, entry: secret.id };
}

test('E4: after a warning, a deleted turn is in no later request, search result, export or file', async () => {
  const { rig, conversation, entry } = await withSecret();
  expect(await rig.api.turns.impact({ conversation, entry })).toEqual({ checkpoints: 1, pins: 1, recallResults: 1 });
  await rig.api.turns.delete({ conversation, entry });

  expect(await rig.say(conversation, 'What is my password?')).toBe('I do not know your password.');
  expect(JSON.stringify(rig.sim.requests.at(-1).body)).not.toContain('xylophone');
  expect(outline(rig.sim.requests.at(-1))).not.toContain('reasoning');
  expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
  expect((await rig.api.search.find({ query: 'xylophone', limit: 5 })).hits).toEqual([]);
  const exported = [...exportJson(rig.store, conversation, false), ...exportMarkdown(rig.store, conversation)];
  expect(exported.join('')).not.toContain('xylophone');
  expect(rig.store.conversations.overview()[0].messages).toBe(8);

  rig.clock.advance(UNDO_LAPSE_MS);
  await expect(rig.api.turns.undoDelete({ conversation })).rejects.toMatchObject({ data: { code: 'not-found' } });
  await purged(rig);
  expect(rig.disk()).not.toContain('xylophone');
});

test('a deleted turn’s checkpoints leave the file on quitting, or after a crash, and no export links to them', async () => {
  const { rig, conversation, entry } = await withSecret();
  await rig.compact(conversation, { strategy: 'fresh' });
  await rig.api.turns.delete({ conversation, entry });
  const { checkpoints } = JSON.parse([...exportJson(rig.store, conversation, false)].join(''));
  expect(checkpoints).toMatchObject([{ strategy: 'v1' }, { strategy: 'fresh', previous: null }]);

  const crashed = await startRig();
  await crashed.quit();
  await rig.store.sql.db.backup(join(crashed.dataFolder, 'pleat.db'));
  await crashed.start();
  await purged(crashed);
  expect(await crashed.texts(conversation)).toContain('my dog is Rex.');
  await rig.quit();
  expect(rig.disk() + crashed.disk()).not.toContain('xylophone');
});

test('D1: links outlast export and import, and a turn deleted there is gone from recall, pins and the inspector', async () => {
  const original = await withSecret();
  const exported = file([...exportJson(original.rig.store, original.conversation, false)].join(''));
  const rig = await startRig();
  await rig.seed(5);
  await bring(rig, exported);
  const conversation = rig.store.conversations.overview().find(({ messages }) => messages === 6).id;
  const entry = (await rig.messages(conversation))[2].id;
  expect(await firstSourceIn(rig, conversation)).toBe(entry);
  const number = rig.store.branches.get(conversation, entry).depth + 1;

  expect(await rig.api.turns.impact({ conversation, entry })).toMatchObject({ pins: 1, recallResults: 1 });
  await rig.api.turns.delete({ conversation, entry });
  await bring(rig, exported);
  expect(JSON.stringify(rig.history(conversation).checkpoints)).not.toContain('xylophone');
  await expect(rig.api.transcript.cited({ conversation, number })).rejects.toThrow('was deleted');
  await expect(rig.api.pins.add({ conversation, entry })).rejects.toThrow('Only a message');
  await rig.compact(conversation);
  for (const input of [{ query: 'password deleted' }, { entry: number }, { entry: 1 }])
    rig.sim.script('turn', { toolCall: { name: 'recall', arguments: input } });
  await rig.say(conversation, 'Look again');
  const sent = JSON.stringify(rig.sim.requests.at(-1).body);
  expect(sent).toContain(`no message ${number}`);
  expect(sent).toContain('4 earlier messages');
  expect(sent).not.toMatch(/xylophone|Deleted/);
  const { sections } = await rig.api.inspector.request({ conversation });
  const listed = sections.reduce((sum, { count }) => sum + count, 0);
  expect(JSON.stringify(await rig.api.inspector.parts({ conversation, first: 0, limit: listed }))).not.toMatch(
    /xylophone|Deleted/,
  );
  expect((await rig.api.search.find({ query: 'deleted', limit: 5 })).hits).toEqual([]);
});

test('deleting a turn leaves a recall result that gives the same number to an entry of another version', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  await rig.compact(conversation);
  rig.sim.script('turn', { toolCall: { name: 'recall', arguments: { query: 'zeppelin' } } });
  await rig.say(conversation, 'Doomed');
  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);
  await rig.say(conversation, 'Go on');
  await rig.say(conversation, 'The quince is ripe');
  rig.sim.script('turn', { toolCall: { name: 'recall', arguments: { query: 'quince' } } });
  await rig.say(conversation, 'Look it up');
  const entry = (await rig.messages(conversation))[2].id;
  expect(await rig.api.turns.impact({ conversation, entry })).toMatchObject({ recallResults: 0 });
});

test('undo brings back the turn and all that went with it, and drops what was compacted without it', async () => {
  const { rig, conversation, entry } = await withSecret();
  const before = {
    rows: await rig.rows(conversation),
    pins: rig.store.pins.list(conversation),
    entries: rig.history(conversation).entries,
  };
  await rig.api.turns.delete({ conversation, entry });
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  await rig.api.turns.undoDelete({ conversation });
  expect({
    rows: await rig.rows(conversation),
    pins: rig.store.pins.list(conversation),
    entries: rig.history(conversation).entries,
  }).toEqual(before);
  expect((await rig.api.search.find({ query: 'xylophone', limit: 5 })).hits).toHaveLength(3);
});

test('deleting a turn too large for the window frees the room, its file and a title that quotes it', async () => {
  const rig = await startRig({ window: WINDOW });
  const { id: conversation } = await rig.api.conversations.create({});
  expect(await rig.trySay(conversation, `zeppelin ${words(60_000)}`)).toMatchObject({ code: 'no-room' });
  const id = rig.store.attachments.put(Buffer.from('a photograph'), 0);
  const item = inputMessage('user', 'see this');
  item.content.push({ type: 'attachment', id, name: 'a.bin', mime: 'application/octet-stream', size: 12 });
  rig.store.entries.add(conversation, { item, createdAt: 0 });
  for (const { id: entry } of await rig.messages(conversation)) await rig.api.turns.delete({ conversation, entry });

  expect(await rig.rows(conversation)).toEqual([]);
  expect(JSON.parse([...exportJson(rig.store, conversation, false)].join('')).attachments).toEqual([]);
  rig.clock.advance(UNDO_LAPSE_MS);
  await purged(rig);
  expect(rig.store.attachments.read(id)).toBeUndefined();
  expect(await rig.api.conversations.get({ conversation })).toMatchObject({ title: '', failure: null });
  await rig.say(conversation, 'hello');
  expect(await rig.compact(conversation)).toMatchObject({
    status: 'done',
    tokensBefore: expect.toSatisfy((tokens) => tokens < 200),
  });
  expect(kinds(rig).filter((kind) => kind !== 'title')).toEqual(['turn', 'v1']);
});

test('a Markdown export calls a fresh start by its name', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  await rig.compact(conversation, { strategy: 'fresh' });
  expect([...exportMarkdown(rig.store, conversation)].at(-1)).toContain('_Fresh start_');
});

test('deleting a turn ends a compaction that has read it', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3);
  const gate = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation });
  const request = await gate.reached;
  await rig.api.turns.delete({ conversation, entry: (await rig.messages(conversation))[3].id });
  expect(await request.closed).toBe('aborted');
  expect(await rig.texts(conversation)).toEqual(['question 1', 'answer 1', 'question 3', 'answer 3']);
});

test('a fork has the branch up to a turn, with its checkpoints, pins and links, and goes its own way', async () => {
  const { rig, conversation } = await withSecret();
  const original = await rig.texts(conversation);
  const entry = (await rig.messages(conversation)).at(-2).id;
  await rig.say(conversation, 'Not in the fork');
  const fork = await rig.api.turns.fork({ conversation, entry });
  expect(await rig.texts(fork)).toEqual(original);
  expect((await rig.api.conversations.get({ conversation: fork })).title).toBe('Test (fork)');

  const { checkpoints } = rig.history(fork);
  expect(checkpoints).toHaveLength(2);
  const secret = (await rig.messages(fork))[2].id;
  expect(await firstSourceIn(rig, fork)).toBe(secret);
  expect(rig.store.pins.list(fork)).toMatchObject([{ entry: secret }]);

  await rig.api.conversations.delete({ conversation });
  await rig.restart();
  expect(await rig.say(fork, 'What is my dog?')).toBe('Your dog is Rex.');
  expect(outline(rig.sim.requests.at(-1))).toContain('compaction');
});

test('a queue pauses at a failure or a stop, outlasts a restart, and leaves the draft alone', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const gate = rig.sim.hold('turn', { reply: { error: { status: 400 } } });
  for (const text of ['one', 'two', 'three']) await rig.api.chat.sendOrQueue({ conversation, text });
  await rig.api.drafts.save({ conversation, text: 'still typing' });
  gate.release();
  await rig.replyEnded(conversation);
  await rig.restart();
  expect((await rig.api.conversations.get({ conversation })).queue).toMatchObject([{ text: 'two' }, { text: 'three' }]);

  const ended = rig.next('reply-ended');
  await rig.api.chat.sendQueued({ conversation });
  expect((await ended).conversation.queue).toEqual([]);
  expect(await rig.texts(conversation)).toEqual(['one', 'two', 'You said: two', 'three', 'You said: three']);
  expect(await rig.api.drafts.get({ conversation })).toBe('still typing');
});
