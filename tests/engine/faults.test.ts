import { readFileSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { restoreClosed } from '../../src/main/store/restore.ts';
import { backupsFolder, databasePath, takeSnapshot, withDatabase } from '../../src/main/store/snapshots.ts';
import { openStore } from '../../src/main/store/store.ts';
import { damagePageWith, fillDisk } from './disk.ts';
import { folder } from './importing.ts';
import { startRig } from './rig.ts';

const ANSWER = 'A long answer. '.repeat(20);

function usedFolder() {
  const dataFolder = folder({});
  const store = openStore(dataFolder, 'command');
  store.entries.add(store.conversations.create(1, { title: 'Saved' }).id, {
    item: inputMessage('user', 'Hi'),
    createdAt: 1,
  });
  store.close();
  return dataFolder;
}

function titlesIn(dataFolder: string) {
  const store = openStore(dataFolder, 'command');
  onTestFinished(() => store.close());
  return store.conversations.overview().map(({ title }) => title);
}

const databaseFiles = (dataFolder: string) =>
  readdirSync(dataFolder)
    .filter((name) => name.startsWith('pleat.db'))
    .map((name) => [name, readFileSync(join(dataFolder, name), 'base64')]);

const overwrite = (start: number, end: number) => (path: string) =>
  writeFileSync(path, readFileSync(path).fill(0, start, end));

test.each(
  Object.entries({
    'has no header': overwrite(0, 100),
    'has no version': overwrite(60, 64),
    'has no list of tables': overwrite(100, 4096),
    'is cut in half': (path) => truncateSync(path, readFileSync(path).length / 2),
    'is empty': (path) => truncateSync(path),
    'is missing': (path) => rmSync(path),
  }),
)('G2: a database that %s is no first run, is left alone, and can be restored', async (_, harm) => {
  const dataFolder = usedFolder();
  const { name } = takeSnapshot(dataFolder, 'daily', 0);
  harm(databasePath(dataFolder));
  const before = databaseFiles(dataFolder);
  const damaged = expect.objectContaining({ code: 'damaged' });
  for (const role of ['host', 'command'] as const) expect(() => openStore(dataFolder, role)).toThrow(damaged);
  expect(() => takeSnapshot(dataFolder, 'daily', 1)).toThrow(damaged);
  expect(databaseFiles(dataFolder)).toEqual(before);
  await restoreClosed(dataFolder, name, 2);
  expect(titlesIn(dataFolder)).toEqual(['Saved']);
});

test.each([{}, { 'pleat.db': '' }])(
  'G2: a log that has lost its database is kept, also by a restore',
  async (files) => {
    const dataFolder = folder({ ...files, 'pleat.db-wal': 'the last hour' });
    expect(() => openStore(dataFolder, 'host')).toThrow('The database is damaged');
    const other = usedFolder();
    const { name } = takeSnapshot(other, 'daily', 0);
    const restorable = folder({
      ...files,
      'pleat.db-wal': readFileSync(join(dataFolder, 'pleat.db-wal')),
      [`backups/${name}`]: readFileSync(join(backupsFolder(other), name)),
    });
    await restoreClosed(restorable, name, 0);
    expect(readFileSync(join(restorable, 'backups/damaged-1970-01-01T000000.000Z.db-wal'), 'utf8')).toBe(
      'the last hour',
    );
  },
);

test('G2: a database of a newer release, or one whose migration fails halfway, stays as it was', () => {
  const dataFolder = usedFolder();
  const before = databaseFiles(dataFolder);
  (MIGRATIONS as string[]).push('DELETE FROM entry; SELECT * FROM absent');
  try {
    expect(() => openStore(dataFolder, 'host')).toThrow('Nothing there was changed');
  } finally {
    (MIGRATIONS as string[]).pop();
  }
  expect(databaseFiles(dataFolder)).toEqual(before);
  withDatabase(databasePath(dataFolder), (db) => db.pragma('user_version = 999'));
  const newer = databaseFiles(dataFolder);
  expect(() => openStore(dataFolder, 'host')).toThrow('saved by a newer Pleat');
  expect(databaseFiles(dataFolder)).toEqual(newer);
});

test('G2: damage that is met while reading is called damage, and a backup replaces it without a restart', async () => {
  const rig = await startRig();
  const harmed = await rig.seed(200);
  const sound = await rig.seed(200, (turn) => [`ask ${turn}`, `reply ${turn}`]);
  const { name } = await rig.api.backups.create();
  await rig.quit();
  rig.store.close();
  rig.store = undefined;
  damagePageWith(rig.dataFolder, '"question 100"');
  await rig.start();
  const damaged = { data: { code: 'damaged', message: 'The database is damaged.' } };
  await expect(rig.messages(harmed)).rejects.toMatchObject(damaged);
  expect(await rig.trySay(harmed, 'Hello?')).toMatchObject(damaged.data);
  await rig.say(sound, 'Still usable');

  await rig.api.backups.restore({ name });
  expect(await rig.messages(harmed)).toHaveLength(400);
  const aside = readdirSync(backupsFolder(rig.dataFolder)).find((each) => each.startsWith('damaged-'));
  expect(readFileSync(join(backupsFolder(rig.dataFolder), aside), 'latin1')).toContain('Still usable');
});

test.each([
  ['arrived whole', {}, 'done', undefined],
  ['was cut', { cut: 'close' }, 'failed', 'cut-stream'],
])(
  'G2: on a full disk, a reply that %s stays, marked, and is saved when there is room',
  async (_, more, status, code) => {
    const rig = await startRig();
    const conversation = await rig.seed(1);
    const held = rig.sim.hold('turn', { at: 'mid-stream', reply: { text: ANSWER, ...more } });
    await rig.api.chat.send({ conversation, text: 'Tell me' });
    await rig.next('text', (event) => event.text.includes('answer'));
    await rig.api.drafts.save({ conversation, text: 'Next' });
    const makeRoom = fillDisk(rig.dataFolder);
    held.release();
    const { failure } = await rig.replyEnded(conversation);
    if (!code) expect(failure.message).toMatch(/disk is full.*not saved yet/);
    rig.clock.advance(10_000);
    expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text: ANSWER, status: 'unsaved' });
    await expect(rig.api.chat.sendOrQueue({ conversation, text: 'Next' })).rejects.toThrow('disk is full');
    expect(await rig.api.drafts.get({ conversation })).toBe('Next');

    makeRoom();
    rig.clock.advance(2000);
    expect(rig.store.conversations.get(conversation).isReplying).toBe(false);
    await rig.restart();
    expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text: ANSWER, status });
    expect((await rig.api.conversations.get({ conversation })).failure?.code).toBe(code);
    await rig.say(conversation, 'Next');
  },
);

test('G2: before quitting, a reply under way is written, or named if the disk refuses it', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  rig.sim.hold('turn', { at: 'mid-stream', reply: { text: ANSWER } });
  await rig.api.chat.send({ conversation, text: 'Tell me' });
  // The windows hear of text before its timed save is due.
  await rig.next('text');
  const makeRoom = fillDisk(rig.dataFolder);
  expect(rig.flush()).toEqual(['A reply in “Test”']);
  makeRoom();
  expect(rig.flush()).toEqual([]);
});

test('G2: on a full disk, a compaction fails with the reason and changes nothing', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  const before = rig.history(conversation);
  const held = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation });
  await held.reached;
  const makeRoom = fillDisk(rig.dataFolder);
  held.release();
  expect(JSON.stringify(await rig.jobEnded(conversation))).toMatch(/"failed".*disk is full/);
  expect(rig.history(conversation)).toEqual(before);
  makeRoom();
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
});

test('after sleep, a silent connection ends in seconds and keeps its text, and a live one goes on', async () => {
  const rig = await startRig();
  // The simulator stands in for a server on another computer.
  const [remote, realFetch] = ['https://models.invalid/v1', fetch];
  const spy = vi.spyOn(globalThis, 'fetch');
  spy.mockImplementation((url, init) => realFetch(String(url).replace(remote, rig.sim.apiUrl), init));
  onTestFinished(() => spy.mockRestore());
  await rig.restart({ environment: { OPENAI_BASE_URL: remote } });
  const conversation = await rig.seed(1);

  for (const isDead of [false, true]) {
    const held = rig.sim.hold('turn', { at: 'mid-stream', reply: { text: ANSWER } });
    await rig.api.chat.send({ conversation, text: 'Tell me' });
    await rig.next('text', (event) => event.text.includes('answer'));
    rig.clock.advance(120_000);
    rig.clock.sleep(3_600_000);
    rig.clock.advance(isDead ? 20_000 : 10_000);
    if (!isDead) held.release();
    const { failure } = await rig.replyEnded(conversation);
    expect(failure?.detail).toBe(isDead ? 'It was lost while the computer slept.' : undefined);
    expect((await rig.messages(conversation)).at(-1).text).toContain('A long answer.');
  }
});

test('G2: a commit is synced, and a checkpoint reaches past the drive’s cache', () => {
  const store = openStore(usedFolder(), 'command');
  const pragmas = ['journal_mode', 'synchronous', 'checkpoint_fullfsync'].map((name) =>
    store.sql.value(`PRAGMA ${name}`),
  );
  store.close();
  expect(pragmas).toEqual(['wal', 2, 1]);
});
