import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFile } from '../../src/main/files/read.ts';
import { attachmentsOf } from '../../src/main/history/items.ts';
import { IMAGE_TOKENS } from '../../src/main/history/tokens.ts';
import { downloadsFolder } from '../../src/main/transfer/exports.ts';
import { MAX_FILE_BYTES, READING_LIMITS } from '../../src/shared/limits.ts';
import { bring, count, file } from './importing.ts';
import { words } from './lifecycle.ts';
import { NATIVE, type Rig, outline, startRig } from './rig.ts';
import { docx, pdf, png } from './sample-files.ts';

const blob = (content) => new Blob([content]);
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const attach = (rig: Rig, conversation: string | null, name: string, content, more = {}) =>
  rig.api.drafts.attach({ conversation, name, file: blob(content), ...more });
const drafted = async (rig: Rig, conversation: string | null) =>
  (await rig.api.drafts.describe({ conversation })).files;
const imagesIn = (request) =>
  request.body.input.flatMap((item) => item.content ?? []).flatMap((part) => part.image_url ?? []);

test('files are read by content, outlast a restart in the draft, and can be a whole message', async () => {
  const rig = await startRig();
  await attach(rig, null, 'report.txt', pdf(['Sales rose', '']));
  await attach(rig, null, 'letter', await docx(['Dear Zoë', 'Thanks']));
  await attach(rig, null, 'notepad.pdf', Buffer.from('\ufeffcafé\r\n折', 'utf16le'));
  await attach(rig, null, 'cars.csv', '\ufeffBMW,1\r\nKia,2');
  await attach(rig, null, 'photo.jpg', png(), { scaled: blob('small') });
  await rig.restart();
  const files = await drafted(rig, null);
  expect(files).toMatchObject([
    { mime: 'application/pdf', warning: 'No text on 1 of 2 pages' },
    { mime: expect.stringContaining('wordprocessingml') },
    { mime: 'text/plain' },
    { mime: 'text/plain' },
    { mime: 'image/png', tokens: IMAGE_TOKENS },
  ]);

  const conversation = await rig.create();
  await rig.api.chat.send({ conversation, text: '', files: files.map(({ key }) => key) });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  const [request] = rig.sim.of('turn');
  for (const text of [
    '[Page 1]\nSales rose\n\n[Page 2 has no text]',
    'Dear Zoë\n\nThanks',
    ']\ncafé\n折',
    ']\nBMW,1\nKia',
  ])
    expect(outline(request)[0]).toContain(text);
  expect(imagesIn(request)).toEqual([`data:image/jpeg;base64,${btoa('small')}`]);
  expect(rig.store.attachments.read(files[4].id)).toEqual(png());
  expect([await drafted(rig, null), count(rig, 'attachment')]).toEqual([[], 6]);

  const { download } = (await rig.api.exports.save({ conversation, format: 'json' })) as { download: string };
  const other = await startRig();
  await bring(other, file(readFileSync(join(downloadsFolder(rig.dataFolder), download))));
  const [{ id }] = other.store.conversations.overview();
  expect(other.store.entries.range(id, 0, 0)[0].item).toEqual(rig.store.entries.range(conversation, 0, 0)[0].item);
  expect(count(other, 'attachment')).toBe(6);
});

test.concurrent.for([
  ['empty.txt', '', 'It is empty'],
  ['blank.txt', ' \n', 'It has no text'],
  ['huge.log', Buffer.alloc(MAX_FILE_BYTES + 1e6), 'It is 21 MB, and the limit is 20 MB'],
  ['cut.pdf', pdf(['Text']).subarray(0, 60), 'It is damaged'],
  ['locked.pdf', pdf(['Text'], true), 'It has a password'],
  ['scan.pdf', pdf(['']), 'It has no text, as happens with a scan'],
  ['photo.heic', latin1('\0\0\0\x18ftypheic\0\0\0\0mif1heic'), 'Models cannot read HEIC images'],
  ['old.doc', latin1('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0'), 'It is an old Office file'],
  ['data.bin', Buffer.of(7, 0, 9, 0, 3), 'It is binary'],
  ['legacy.txt', latin1('caf\xe9 noir'), 'Its text is not valid UTF-8'],
] as const)('%s is refused by name', async ([name, content, cause], { expect }) => {
  await expect(readFile({ name, file: blob(content) })).rejects.toThrow(`“${name}” cannot be attached. ${cause}`);
});

test('reading stops at its limits of time and memory', async () => {
  for (const limit of [{ ms: 0 }, { bytes: -Infinity }]) {
    const reading = readFile({ name: 'slow.pdf', file: blob(pdf(['Text'])) }, { ...READING_LIMITS, ...limit });
    await expect(reading).rejects.toThrow(/slow.pdf.*too much time or memory/);
  }
});

test('what the window cannot hold is refused on attaching, and on sending if the window has shrunk', async () => {
  const rig = await startRig({ window: 10_000 });
  const conversation = await rig.create();
  const { key } = await attach(rig, conversation, 'first.txt', words(5000));
  await expect(attach(rig, conversation, 'second.txt', words(4000))).rejects.toThrow(/second.txt.*beside the other/);
  await rig.api.settings.save({ contextWindow: 4000 });
  await expect(rig.api.chat.send({ conversation, text: 'Hi', files: [key] })).rejects.toThrow(
    /first.txt.*room for 3.4k/,
  );
  expect([count(rig, 'attachment'), count(rig, 'entry'), (await drafted(rig, conversation)).length]).toEqual([1, 0, 1]);
});

test('a file lasts as long as a message, a queued message or a draft has it', async () => {
  const rig = await startRig();
  const [conversation, other] = [await rig.create(), await rig.create()];
  const held = rig.sim.hold('turn');
  await rig.api.chat.send({ conversation, text: 'Wait' });
  const queue = async (seed: number) => {
    const { key } = await attach(rig, conversation, `${seed}.png`, png(seed));
    await rig.api.chat.sendOrQueue({ conversation, text: '', files: [key] });
    return (await rig.api.conversations.get({ conversation })).queue.at(-1)!.id;
  };
  await queue(1);
  await rig.api.chat.unqueue({ conversation, message: await queue(2) });
  await rig.api.chat.unqueue({ conversation, message: await queue(3), isTakenBack: true });
  expect([await drafted(rig, conversation), count(rig, 'attachment')]).toMatchObject([[{ name: '3.png' }], 2]);
  const ended = rig.next('reply-ended');
  held.release();
  await ended;
  expect(imagesIn(rig.sim.of('turn')[1])).toHaveLength(1);

  const { key } = await attach(rig, other, 'again.png', png(1));
  await rig.api.conversations.delete({ conversation });
  await rig.restart();
  await expect.poll(() => count(rig, 'conversation')).toBe(1);
  expect(count(rig, 'attachment')).toBe(1);
  await rig.api.drafts.detach({ key });
  expect(count(rig, 'attachment')).toBe(0);
});

test.for(NATIVE)('E2: 90 images through 20 compactions, with $kind', async ({ kind, account }) => {
  const window = 60_000;
  const rig = await startRig({ account, window, settings: { compaction: { auto: false } } });
  const conversation = await rig.create();
  const images = Array.from({ length: 90 }, (_, seed) => png(seed));
  for (let round = 0; round < 20; round++) {
    const files: number[] = [];
    for (const image of images.slice(Math.floor(round * 4.5), Math.floor((round + 1) * 4.5))) {
      const scaled = round % 2 ? new Blob([image, 'small']) : undefined;
      files.push((await attach(rig, conversation, 'image.png', image, { scaled })).key);
    }
    for (const some of [files.slice(0, 2), files.slice(2)]) {
      await rig.api.chat.send({ conversation, text: `Round ${round}`, files: some });
      expect((await rig.replyEnded(conversation)).failure).toBeNull();
    }
    await rig.compact(conversation);
  }

  expect(rig.sim.of(kind)).toHaveLength(20);
  const checkpoints = rig.store.sql.all<{ items: string }>(`SELECT items FROM checkpoint WHERE state = 'applied'`);
  expect(checkpoints).toHaveLength(20);
  for (const { items } of checkpoints) {
    expect(items).not.toContain('data:image');
    const kept = JSON.parse(items).flatMap(attachmentsOf).length;
    expect(kept).toBeGreaterThan(0);
    expect(kept * IMAGE_TOKENS).toBeLessThanOrEqual(window / 4);
  }
  // Fifty of them have a smaller copy.
  expect(count(rig, 'attachment')).toBe(90 + 50);
  await rig.api.conversations.update({ conversation, changes: { transcriptMode: 'expanded' } });
  const shown = (await rig.messages(conversation)).flatMap((row) => row.attachments ?? []);
  const read = async ({ id }) => Buffer.from(await (await rig.api.attachments.read({ id })).arrayBuffer());
  expect(await Promise.all(shown.map(read))).toEqual(images);
});
