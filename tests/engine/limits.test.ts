import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as limits from '../../src/shared/limits.ts';
import { bring, chat, file, listed } from './importing.ts';
import { startRig } from './rig.ts';

const { IMPORT_LIMITS: imports, SERVER_LIMITS: server, MAX_TEXT_LENGTH, MB } = limits;

test('the manual states the limits that the code has', () => {
  const [table] = readFileSync(`${import.meta.dirname}/../../docs/limits.md`, 'utf8').match(/^(\|.*\n)+/m);
  expect(table.match(/\d[\d,]*/g).map((number) => Number(number.replaceAll(',', '')))).toEqual(
    [
      [MAX_TEXT_LENGTH, limits.MAX_TITLE_LENGTH, limits.MAX_QUERY_LENGTH],
      [limits.MAX_FILE_BYTES / 1e6, limits.MAX_IMAGE_PIXELS / 1e6, limits.MAX_FILES_PER_MESSAGE],
      [limits.READING_LIMITS.ms / 1000, limits.READING_LIMITS.bytes / 1e9],
      [imports.archiveEntries, imports.archiveBytes / 1024 / MB, imports.ratio, imports.freeBytes / MB],
      [imports.nesting, imports.jsonDepth, imports.conversationBytes / MB, imports.rolloutBytes / MB],
      [server.eventBytes / MB, server.streamBytes / MB, server.items, server.errorBytes / MB],
    ].flat(),
  );
});

test('a message at the limit is stored whole, and one character more is refused', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const text = 'word '.repeat(MAX_TEXT_LENGTH / 5);
  await expect(rig.api.chat.send({ conversation, text: `${text}!` })).rejects.toThrow('four million characters');
  expect((await rig.trySay(conversation, text))?.code).not.toBe('internal');
  expect((await rig.messages(conversation)).map((row) => row.text === text)).toEqual([true]);
});

test('JSON nested past the limit skips only its own conversation', async () => {
  const rig = await startRig();
  const nested = (depth: number) => ({ extra: JSON.parse('['.repeat(depth - 1) + ']'.repeat(depth - 1)) });
  const chats = [
    chat('At', undefined, nested(imports.jsonDepth)),
    chat('Past', undefined, nested(imports.jsonDepth + 1)),
    chat('After'),
  ];
  const { skipped } = await bring(rig, file(chats));
  expect(skipped.map(({ reason }) => reason)).toEqual(['Its JSON is nested more than 500 deep, the limit.']);
  expect(listed(rig)).toEqual({ At: 2, After: 2 });
});
