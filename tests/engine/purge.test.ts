import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { rankForRecall } from '../../src/main/search/recall.ts';
import { purgeSome } from '../../src/main/store/purge.ts';
import { Sql } from '../../src/main/store/sql.ts';
import { openStore } from '../../src/main/store/store.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { fillDisk } from './disk.ts';
import { startRig } from './rig.ts';
import { png } from './sample-files.ts';

test('a purge does not wait for a long reader, and clears the log once that has gone', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(40, (turn) => [`zanzibar ${turn}`, 'word '.repeat(200)]);
  const reader = openStore(rig.dataFolder, 'command');
  reader.sql.holdSnapshot();
  reader.conversations.get(conversation);

  await rig.api.conversations.delete({ conversation });
  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => rig.store.sql.value('SELECT count(*) FROM conversation'), { timeout: 4000 }).toBe(0);
  const logSize = () => statSync(join(rig.dataFolder, 'pleat.db-wal')).size;
  expect(logSize()).toBeGreaterThan(0);

  reader.close();
  await expect.poll(logSize, { timeout: 4000 }).toBe(0);
  expect(rig.disk()).not.toContain('zanzibar');
});

test('a disk that fails as the undo of a deleted turn lapses ends nothing, and the log is cleared later', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2, (turn) => [turn === 2 ? 'zanzibar' : 'question', 'answer']);
  await rig.api.turns.delete({ conversation, entry: rig.store.branches.head(conversation).id });

  const { value } = Sql.prototype;
  const failing = vi.spyOn(Sql.prototype, 'value').mockImplementation(function (source, ...parameters) {
    if (source.includes('wal_checkpoint')) throw Object.assign(new Error('disk I/O error'), { code: 'SQLITE_IOERR' });
    return value.call(this, source, ...parameters);
  });
  onTestFinished(() => failing.mockRestore());
  rig.clock.advance(UNDO_LAPSE_MS);
  expect(rig.disk()).toContain('zanzibar');

  failing.mockRestore();
  await expect.poll(() => rig.disk().includes('zanzibar'), { timeout: 4000 }).toBe(false);
});

test('a deleted turn leaves no trace in Markdown', async () => {
  const rig = await startRig();
  const [shorter, conversation] = [await rig.seed(1), await rig.seed(2)];
  await rig.api.turns.delete({ conversation, entry: rig.store.branches.head(conversation).id });
  expect(await rig.api.reading.markdown({ conversation })).toBe(
    await rig.api.reading.markdown({ conversation: shorter }),
  );
});

test('a long text is erased from the index in slices, and leaves it as if it had never been there', async () => {
  const rig = await startRig();
  const kept = ['zanzibar 東京', 'ΟΔΟΣ answer'];
  const [other, conversation] = [await rig.seed(1, () => kept), await rig.seed(1, () => kept)];
  const { sql } = rig.store;
  sql.db.exec('CREATE VIRTUAL TABLE temp.word USING fts5vocab (main, entry_index, instance)');
  const readIndex = () => ({
    words: sql.all('SELECT * FROM word'),
    scores: sql.all(`SELECT rowid, bm25(entry_index) FROM entry_index WHERE entry_index MATCH 'zanzibar'`),
    rows: sql.all('SELECT * FROM entry_index_docsize'),
  });
  const before = readIndex();
  const pieces = [
    'zanzibar ',
    'quagga',
    'ΟΔΟΣ,',
    '東京\u0301',
    'か\u3099',
    '🙂',
    'e\u0301\n',
    '한글',
    'ﬁ\ufeffn\ud800',
    'x'.repeat(1500),
  ];
  const long = Array.from({ length: 6000 }, (_, at) => pieces[(at * at + (at >> 3)) % (at % 500 ? 9 : 10)] + at).join(
    '',
  );
  const item = inputMessage('user', long);
  const entry = rig.store.entries.add(conversation, { item, createdAt: 0 });

  await rig.api.turns.delete({ conversation, entry });
  for (const within of [undefined, conversation]) {
    const { hits } = await rig.api.search.find({ query: 'zanzibar', conversation: within, limit: 5 });
    expect(hits.map((hit) => hit.conversation).sort()).toEqual(within ? [within] : [other, conversation].sort());
  }
  expect(await rankForRecall(rig.store, { conversation, query: 'zanzibar', limit: 5 })).not.toContainEqual({ entry });

  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => sql.value('SELECT count(*) FROM conversation'), { timeout: 20_000 }).toBe(2);
  expect(readIndex()).toEqual(before);
  expect(sql.value('PRAGMA integrity_check')).toBe('ok');
  await rig.quit();
  expect(rig.disk()).not.toContain('quagga');
});

test('a large file is stored in parts, which go when it is removed, refused or cut off by a crash', async () => {
  const rig = await startRig();
  const photo = (word: string) => Buffer.concat([png(), Buffer.alloc(2_500_000, word)]);
  const attach = (word: string) =>
    rig.api.drafts.attach({ conversation: null, name: 'a.png', file: new Blob([photo(word)]) });
  const parts = () => rig.store.sql.value('SELECT count(*) FROM attachment_part');

  // One that comes back while it is being erased is whole again.
  await rig.api.drafts.detach({ key: (await attach('kept ')).key });
  purgeSome(rig.store.sql);
  const { id } = await attach('kept ');
  await expect(attach('kept ')).rejects.toThrow('already');

  await rig.api.drafts.detach({ key: (await attach('removed ')).key });
  const refused = rig.api.drafts.attach({ conversation: 'none', name: 'a.png', file: new Blob([photo('refused ')]) });
  await expect(refused).rejects.toMatchObject({ data: { code: 'not-found' } });
  await expect.poll(parts, { timeout: 4000 }).toBe(3);

  await rig.store.attachments.writeAhead(new Map([['cut', photo('crashed ')]]), () => {});
  await rig.restart();
  await expect.poll(parts).toBe(3);
  expect(rig.store.attachments.read(id).equals(photo('kept '))).toBe(true);
  await rig.quit();
  expect(rig.disk()).not.toMatch(/(removed|refused|crashed) \1/);
});

test('quitting finishes a purge that has begun', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2, (turn) => [turn === 2 ? 'zanzibar '.repeat(3000) : 'question', 'answer']);
  await rig.api.turns.delete({ conversation, entry: rig.store.branches.head(conversation).id });
  rig.clock.advance(UNDO_LAPSE_MS);
  // However slow the machine, the time that quitting allows does not run out.
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => now.mockRestore());
  await rig.quit();
  expect(rig.disk().includes('zanzibar')).toBe(false);
});

test('a purge that a full disk refuses goes on once there is room', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2, (turn) => [turn === 2 ? 'zanzibar' : 'question', 'answer']);
  await rig.api.turns.delete({ conversation, entry: rig.store.branches.head(conversation).id });
  const makeRoom = fillDisk(rig.dataFolder);
  rig.clock.advance(UNDO_LAPSE_MS);
  makeRoom();
  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => rig.store.sql.value('SELECT count(*) FROM conversation'), { timeout: 4000 }).toBe(1);
});

test('deleting a turn again, as another window may, leaves the turn before it alone', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  const turn = { conversation, entry: rig.store.branches.head(conversation).id };
  await rig.api.turns.delete(turn);
  await expect(rig.api.turns.delete(turn)).rejects.toMatchObject({ data: { code: 'not-found' } });
  expect(await rig.texts(conversation)).toEqual(['question 1', 'answer 1']);
});
