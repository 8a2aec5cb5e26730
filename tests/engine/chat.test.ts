import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../src/main/engine.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { outline, startRig } from './rig.ts';

test('the message is on disk before the request leaves, and streamed text adds up to the reply', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const text = 'Word after word. '.repeat(30);
  const gate = rig.sim.hold('turn', { reply: { text } });
  await rig.api.drafts.save({ conversation, text: 'hello' });
  await rig.api.chat.send({ conversation, text: 'hello' });
  await gate.reached;
  expect(rig.history(conversation).entries).toMatchObject([{ kind: 'user' }]);
  expect(await rig.api.drafts.get({ conversation })).toBe('');
  await expect(rig.api.chat.send({ conversation, text: 'too soon' })).rejects.toMatchObject({ data: { code: 'busy' } });
  gate.release();
  await rig.replyEnded(conversation);

  const rows = await rig.rows(conversation);
  expect(rows.map((row) => row.text)).toEqual(['hello', 'Thinking it through.', text]);
  const deltas = rig.events.filter((event) => event.type === 'text' && event.entry === rows[2].id);
  expect(deltas.map((event) => event.text).join('')).toBe(text.slice(deltas[0].offset));
});

test('each request begins with the one before it, across midnight too, and tells the new date', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  await rig.say(conversation, 'one');
  await rig.say(conversation, 'two');
  rig.clock.advance(24 * 3600_000);
  await rig.say(conversation, 'three');
  const [first, second, third] = rig.sim.of('turn').map(({ body }) => body.input);
  expect(second.slice(0, first.length)).toEqual(first);
  expect(third.slice(0, second.length)).toEqual(second);
  expect(third.filter((item) => item.role === 'developer').map((item) => item.content[0].text)).toEqual([
    'Today is Mon Jan 04 2027.',
    'Today is Tue Jan 05 2027.',
  ]);
});

test('the title comes from the cheapest model, once, and never replaces the user’s', async () => {
  const rig = await startRig();
  const { id: conversation } = await rig.api.conversations.create({});
  rig.sim.script('title', { text: '"Sourdough basics."' });
  const titled = rig.next('conversation', (event) => event.conversation.title === 'Sourdough basics');
  await rig.say(conversation, 'How do I bake bread?');
  await titled;
  await rig.say(conversation, 'And rolls?');
  expect(rig.sim.of('title').map(({ body }) => body.model)).toEqual(['gpt-6-luna']);

  const { id: other } = await rig.api.conversations.create({});
  const gate = rig.sim.hold('title');
  await rig.say(other, 'Something else');
  const request = await gate.reached;
  await rig.api.conversations.update({ conversation: other, changes: { title: 'Mine' } });
  gate.release();
  await request.closed;
  await rig.say(other, 'More');
  expect((await rig.api.conversations.list({ limit: 5 })).map(({ title }) => title).sort()).toEqual([
    'Mine',
    'Sourdough basics',
  ]);
});

test.each(['reasoning', 'mid-stream'] as const)('A10: Stop at %s leaves later requests well formed', async (at) => {
  const rig = await startRig();
  const conversation = await rig.create();
  const gate = rig.sim.hold('turn', { at, reply: { text: 'Half of an answer. '.repeat(20) } });
  await rig.api.chat.send({ conversation, text: 'first' });
  const request = await gate.reached;
  const last = at === 'reasoning' ? { kind: 'reasoning', status: 'done' } : { kind: 'assistant', status: 'streaming' };
  await expect.poll(async () => (await rig.rows(conversation)).at(-1)).toMatchObject(last);
  await rig.api.chat.stop({ conversation });
  expect(await request.closed).toBe('aborted');
  expect((await rig.replyEnded(conversation)).failure).toBeNull();

  await rig.say(conversation, 'second');
  const partial = at === 'reasoning' ? [] : [expect.stringMatching(/^assistant: Half/)];
  expect(outline(rig.sim.of('turn')[1])).toEqual(['user: first', ...partial, 'user: second']);
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
});

test('a cut stream keeps its text, and Retry makes another version', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  rig.sim.script('turn', { text: 'So far', cut: 'close' });
  expect(await rig.trySay(conversation, 'hello')).toMatchObject({ code: 'cut-stream' });
  expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text: 'So far', status: 'failed' });

  await rig.api.chat.retry({ conversation });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect(outline(rig.sim.of('turn')[1])).toEqual(['user: hello']);
  const fork = (await rig.rows(conversation))[1];
  expect(fork.versions).toEqual({ index: 1, count: 2 });
  await rig.api.transcript.showVersion({ conversation, entry: fork.id, index: 0 });
  expect((await rig.messages(conversation)).at(-1).text).toBe('So far');
});

test('a retry that fails leaves a way back to the rest of the conversation', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  const original = await rig.messages(conversation);
  rig.sim.always('turn', { error: { status: 400 } });
  for (const entry of [original[1].id, undefined]) {
    await rig.api.chat.retry({ conversation, entry });
    await rig.replyEnded(conversation);
  }
  const empty = (await rig.messages(conversation)).at(-1);
  expect(empty).toMatchObject({ text: '', status: 'failed', versions: { index: 1, count: 2 } });
  await rig.api.transcript.showVersion({ conversation, entry: empty.id, index: 0 });
  expect((await rig.messages(conversation)).map(({ id }) => id)).toEqual(original.map(({ id }) => id));
});

test('a reply that the server cuts off stays marked, and is paid for', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  rig.sim.script('turn', { text: 'So far', incomplete: 'max_output_tokens' }, { text: '' });
  expect(await rig.trySay(conversation, 'hello')).toMatchObject({ code: 'incomplete' });
  expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text: 'So far', status: 'failed' });
  expect(rig.store.sql.value('SELECT count(*) FROM usage')).toBe(1);
  expect(await rig.trySay(conversation, 'more')).toMatchObject({ message: expect.stringMatching(/empty reply/) });
});

test('an edit starts a branch, and the other comes back whole, with its checkpoint', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3);
  await rig.compact(conversation);
  const original = await rig.rows(conversation);
  await rig.api.chat.send({ conversation, text: 'edited', replacing: original[0].id });
  await rig.replyEnded(conversation);
  expect(outline(rig.sim.of('turn')[0])).toEqual(['user: edited']);

  await rig.api.transcript.showVersion({ conversation, entry: (await rig.rows(conversation))[0].id, index: 0 });
  expect(await rig.rows(conversation)).toEqual([
    { ...original[0], versions: { index: 0, count: 2 } },
    ...original.slice(1),
  ]);
});

test.each([
  [{ status: 429, code: 'rate_limit_exceeded' }, 'rate-limit', 3],
  [{ status: 429, code: 'rate_limit_exceeded', headers: { 'retry-after-ms': '600000' } }, 'rate-limit', 1],
  [{ status: 429, code: 'insufficient_quota' }, 'no-credit', 1],
  [{ status: 429, type: 'usage_limit_reached', resets_at: 1_800_000_000 }, 'plan-limit', 1],
  [{ status: 500 }, 'server', 3],
  [{ status: 404, code: 'model_not_found' }, 'invalid-request', 1],
])('%o is told as %s after %i requests, and the message is kept', async (error, code, requests) => {
  const rig = await startRig();
  const conversation = await rig.create();
  rig.sim.always('turn', { error });
  expect(await rig.trySay(conversation, 'hello')).toMatchObject({ code });
  expect(rig.sim.requests).toHaveLength(requests);
  expect((await rig.messages(conversation)).map((row) => row.text)).toEqual(['hello']);
});

test('a wrong key and a dead network say what to do, and never show the key', async () => {
  const key = 'sk-a-key-that-is-wrong';
  const rig = await startRig({ environment: { OPENAI_API_KEY: key } });
  const conversation = await rig.create();
  expect((await rig.trySay(conversation, 'hello')).message).toMatch(/did not accept the API key/);
  await rig.sim.close();
  expect((await rig.trySay(conversation, 'hello?')).message).toMatch(
    /cannot reach .* Check that the server is running/,
  );
  expect(JSON.stringify(rig.events) + rig.disk()).not.toContain(key);
});

test('a malformed settings.json is named and never overwritten; one saved by Notepad is read', async () => {
  const rig = await startRig();
  const path = join(rig.dataFolder, 'settings.json');
  for (const [text, detail] of [
    ['{ "model": "gpt-6-sol", }', /line 1/],
    ['{ "compaction": { "auto": "no" } }', /compaction\.auto/],
  ] as const) {
    writeFileSync(path, text);
    expect((await rig.api.settings.get()).problem.detail).toMatch(detail);
    await expect(rig.api.settings.save({})).rejects.toMatchObject({ data: { code: 'settings' } });
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
  writeFileSync(path, '\uFEFF{\r\n"model": "gpt-6-sol"\r\n}\r\n');
  expect(await rig.api.settings.get()).toMatchObject({ problem: null, settings: { model: 'gpt-6-sol' } });
});

test('a deleted conversation leaves the list at once, and then the file', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(80, () => ['xylophone', 'zeppelin']);
  await rig.compact(conversation);
  await rig.api.conversations.delete({ conversation });
  expect(await rig.api.conversations.list({ limit: 5 })).toEqual([]);
  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => rig.store.sql.value('SELECT count(*) FROM conversation')).toBe(0);
  expect(rig.disk()).not.toMatch(/xylophon|zeppelin/);
});

test('a second engine is refused the data folder, and a write by a command is noticed', async () => {
  const rig = await startRig();
  expect(() => startEngine({ dataFolder: rig.dataFolder, version: '0', fetch, environment: {} })).toThrow(
    /Another Pleat/,
  );
  const noticed = rig.next('reset');
  rig.store.conversations.create(0, { title: 'From a command' });
  await noticed;
  expect(await rig.api.conversations.list({ limit: 5 })).toMatchObject([{ title: 'From a command' }]);
});
