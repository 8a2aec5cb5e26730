import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PNG, chatgpt, picture, rollout, says, turn } from '../unit/formats-samples.ts';
import { bring, chat, count, file, folder, listed, tables, zip } from './importing.ts';
import { startRig } from './rig.ts';

const image = Buffer.from(PNG, 'base64');
const lines = rollout(...turn('Fix the café build', 'Fixed.'), ...turn('Thanks', 'Any time.'));
const claude = { uuid: 'c', name: 'Claude', chat_messages: [{ uuid: 'm', sender: 'human', text: 'Hello' }] };
const cyclic = chat('Cyclic');
cyclic.mapping.n0.parent = 'n1';

test('C1: a split archive with hidden nodes, missing metadata and a broken conversation; then again', async () => {
  const rig = await startRig();
  const hidden = says('user', 'unseen', { metadata: { is_visually_hidden_from_conversation: true } });
  const branched = chatgpt([null, hidden, says('user', 'Why?'), says('assistant', 'The moon.')], 'Branched');
  branched.mapping.other = { parent: 'n2', message: says('assistant', 'The wind.') };
  const shown = (title, id) => chatgpt([says('user', { parts: [picture(id), 'Look'] })], title);
  const path = file(
    await zip({
      'conversations-000.json': [branched, cyclic, shown('First', 'file_a')],
      'conversations-001.json': [{ mapping: chat('', ['Bare']).mapping }, shown('Second', 'file_b')],
      'file_a-photo.png': image,
      'dalle-generations/file_b-copy.png': image,
      'export_manifest.json': { files: [] },
      'user.json': { id: 'user', email: 'user@example.com' },
      'shared_conversations.json': [{ id: 's', conversation_id: 'Branched', title: 'Branched' }],
      'chat.html': '<html>',
      '__MACOSX/._conversations-000.json': '{',
    }),
  );
  const skipped = [{ name: 'export/conversations-000.json: “Cyclic”', reason: expect.stringContaining('cycle') }];
  expect(await bring(rig, path)).toMatchObject({ added: 4, updated: 0, messages: 6, skipped, warnings: [] });
  expect(listed(rig)).toEqual({ Branched: 2, First: 1, Second: 1, Bare: 1 });
  const { id } = rig.store.conversations.overview().find(({ title }) => title === 'Branched');
  expect(await rig.texts(id)).toEqual(['Why?', 'The moon.']);
  await rig.api.transcript.showVersion({ conversation: id, entry: (await rig.messages(id))[1].id, index: 1 });
  expect(await rig.texts(id)).toEqual(['Why?', 'The wind.']);
  expect([count(rig, 'attachment'), count(rig, 'attachment_use')]).toEqual([1, 2]);

  const before = tables(rig);
  expect(JSON.stringify(before)).not.toContain('unseen');
  expect(await bring(rig, path)).toMatchObject({ added: 0, updated: 0, unchanged: 4, messages: 0, skipped });
  expect(tables(rig)).toEqual(before);
});

test('formats are told by content, in folders and in zips of zips, whatever the names and line ends', async () => {
  const rig = await startRig();
  const escaping = await zip({ 'aa/aa/escaped.json': chat('Escaping') });
  const root = folder({
    '-a “b” 100% #1.txt': `\uFEFF\r\n${JSON.stringify([chat('Windows', ['{"\\', '}]'])], null, 2).replaceAll('\n', '\r\n')}`,
    'deep/er/rollout.jsonl.zst': zstdCompressSync(`\uFEFF${lines.join('\r\n\r\n')}`),
    'outer.zip': await zip({ 'part-1.zip': await zip({ 'conversations.json': [claude], 'users.json': [{}] }) }),
    'paths.zip': Buffer.from(escaping.toString('latin1').replaceAll('aa/aa/', '../../'), 'latin1'),
    'notes.md': '# Notes',
    'settings.json': '{ // not even JSON',
  });
  expect(await bring(rig, root)).toMatchObject({ added: 4, messages: 9, skipped: [], warnings: [] });
  expect(listed(rig)).toEqual({ Windows: 2, 'Fix the café build': 4, Claude: 1, Escaping: 2 });
  const written = [rig.dataFolder, root].flatMap((path) => readdirSync(path, { recursive: true }));
  expect([...written, ...readdirSync(dirname(root))].join()).not.toMatch(/escaped|scratch\//);
  expect(await bring(rig, file(lines.join('\n')))).toMatchObject({ unchanged: 1, messages: 0 });
});

test('bad input is refused with its cause, and leaves the database as it was', async () => {
  const rig = await startRig();
  await bring(rig, file(chat('Kept')));
  const before = tables(rig);
  const whole = await zip({ 'conversations.json': [chat('A'), chat('B', ['x'.repeat(2_000_000)])] }, false);
  const inflating = await zip({ 'conversations.json': '[]' });
  inflating.writeUInt32LE(2 ** 31, inflating.indexOf('PK\x01\x02') + 24);
  let nested = whole;
  for (let depth = 0; depth < 3; depth++) nested = await zip({ 'inner.zip': nested });
  const cases = [
    ['%PDF-1.7', 'not an export'],
    [{ name: 'pleat' }, 'not an export'],
    ['', 'is empty'],
    ['[]', 'no conversations'],
    [await zip({ 'notes.txt': 'Hello' }), 'No conversation'],
    [Buffer.from(`\uFEFF${JSON.stringify(chat('A'))}`, 'utf16le'), 'UTF-16'],
    [Buffer.from(JSON.stringify(chat('Café')), 'latin1'), 'not UTF-8'],
    [JSON.stringify(chat('A')).slice(0, -9), 'cut off'],
    [whole.subarray(0, -30), 'zip is cut off'],
    [Buffer.from(whole.toString('latin1').replace('Because', 'Bedause'), 'latin1'), 'zip is cut off or damaged'],
    [zstdCompressSync(lines.join('\n')).subarray(0, -9), 'zstd compression is cut off'],
    [cyclic, 'cycle'],
    [inflating, '200 times its size'],
    [nested, 'nested more than 3'],
    [[lines[0], '{"type', lines[1]].join('\n'), 'Line 2'],
  ];
  for (const [content, cause] of cases) await expect(bring(rig, file(content))).rejects.toThrow(cause);
  await expect(bring(rig, `${folder({})}/absent`)).rejects.toThrow('absent: There is no such file');
  expect(tables(rig)).toEqual(before);
}, 60_000);

test('a cut file gives what comes before the cut and says so, and the whole file then adds the rest', async () => {
  const rig = await startRig();
  const array = JSON.stringify([chat('A'), chat('B')]);
  expect(await bring(rig, file(lines.join('\n').slice(0, -9)), file(array.slice(0, -9)))).toMatchObject({
    added: 2,
    messages: 5,
    warnings: [{ reason: expect.stringContaining('last line (7) was cut') }],
    skipped: [{ name: 'export: conversation 2', reason: expect.stringContaining('cut off') }],
  });
  const report = await bring(rig, file(lines.join('\n')), file(array));
  expect(report).toMatchObject({ added: 1, updated: 1, unchanged: 1, messages: 3, warnings: [], skipped: [] });
  expect(listed(rig)).toEqual({ A: 2, B: 2, 'Fix the café build': 4 });
});

test('a newer export adds only what is new, and keeps what was done in Pleat since', async () => {
  const rig = await startRig();
  const exported = (turns: number, title: string) =>
    file(chat('id', ['q1', 'a1', 'q2', 'a2', 'q3', 'a3'].slice(0, 2 * turns), { title, update_time: 1.7e9 + turns }));
  const { newest: conversation } = await bring(rig, exported(1, 'Old'));
  expect(await bring(rig, exported(2, 'New'))).toMatchObject({ added: 0, updated: 1, messages: 2 });
  expect(await bring(rig, exported(1, 'Old'))).toMatchObject({ unchanged: 1 });
  expect(listed(rig)).toEqual({ New: 4 });

  await rig.api.conversations.update({ conversation, changes: { title: 'Mine' } });
  const gate = rig.sim.hold('turn', { reply: { text: 'Answered here' } });
  await rig.api.chat.send({ conversation, text: 'Asked here' });
  await gate.reached;
  const busy = await bring(rig, exported(3, 'Newest'), file(chat('Other')));
  expect(busy).toMatchObject({ added: 1, updated: 0, skipped: [{ reason: expect.stringContaining('replying') }] });
  gate.release();
  await rig.replyEnded(conversation);
  const report = await bring(rig, exported(3, 'Newest'));
  expect(report).toMatchObject({ updated: 1, messages: 2 });
  expect(listed(rig)).toEqual({ Mine: 6, Other: 2 });
  const here = await rig.messages(conversation);
  expect(here.map(({ text }) => text)).toEqual(['q1', 'a1', 'q2', 'a2', 'Asked here', 'Answered here']);
  await rig.api.transcript.showVersion({ conversation, entry: here[4].id, index: 1 });
  expect((await rig.texts(conversation)).slice(4)).toEqual(['q3', 'a3']);

  await rig.api.conversations.delete({ conversation });
  expect(await bring(rig, exported(3, 'Newest'))).toMatchObject({ added: 1, messages: 6 });
  expect(listed(rig)).toEqual({ Newest: 6, Other: 2 });
});

test('a time may be in seconds or milliseconds, as a number or as text, or a date', async () => {
  const rig = await startRig();
  const times = [1_700_000_000.5, '1700000000.5', 1_700_000_000_500, '2023-11-14T22:13:20.5Z'];
  const { newest } = await bring(rig, file(chatgpt(times.map((time) => says('user', 'When?', { create_time: time })))));
  expect(rig.history(newest).entries.map(({ createdAt }) => createdAt)).toEqual(Array(4).fill(1_700_000_000_500));
});
