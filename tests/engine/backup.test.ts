import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { restoreClosed } from '../../src/main/store/restore.ts';
import {
  backupsFolder,
  databasePath,
  listBackups,
  takeSnapshot,
  withDatabase,
} from '../../src/main/store/snapshots.ts';
import { openStore } from '../../src/main/store/store.ts';
import { outline, startRig } from './rig.ts';

const DAY = 24 * 60 * 60 * 1000;

function folderWith(title: string) {
  const folder = mkdtempSync(join(tmpdir(), 'pleat-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = openStore(folder, 'command');
  store.entries.add(store.conversations.create(1, { title }).id, { item: inputMessage('user', 'Hi'), createdAt: 1 });
  store.close();
  return folder;
}

function titlesIn(folder: string) {
  const store = openStore(folder, 'command');
  const titles = store.conversations.overview().map(({ title }) => title);
  store.close();
  return titles;
}

test('a private backup is made each day that something changed, but not at start-up or of nothing', async () => {
  const rig = await startRig();
  const after = async (ms: number) => (rig.clock.advance(ms), (await rig.api.backups.list()).length);
  expect(await after(DAY)).toBe(0);
  await rig.seed(2);
  await rig.restart();
  expect(await after(30_000)).toBe(0);
  expect(await after(30_000)).toBe(1);
  await rig.restart();
  expect(await after(DAY + 60_000)).toBe(1);
  await rig.seed(1);
  expect(await after(DAY / 2)).toBe(1);
  expect(await after(DAY / 2)).toBe(2);
  const folder = backupsFolder(rig.dataFolder);
  if (process.platform !== 'win32')
    expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600]);
});

test('the last few of each kind are kept', () => {
  const folder = folderWith('Kept');
  takeSnapshot(folder, 'daily', 0);
  for (let time = 1; time <= 7; time++) takeSnapshot(folder, 'manual', time);
  expect(listBackups(folder).map(({ createdAt }) => createdAt)).toEqual([7, 6, 5, 4, 3, 0]);
});

test('a restore stops the reply, keeps accounts added since, and can be undone', async () => {
  const rig = await startRig({ account: 'none' });
  const conversation = await rig.seed(1);
  const { name } = await rig.api.backups.create();
  const account = await rig.signIn();
  await rig.say(conversation, 'since');
  await rig.api.chat.send({ conversation, text: 'under way' });
  const restored = rig.next('restored');
  await rig.api.backups.restore({ name });
  await restored;
  expect((await rig.api.conversations.get({ conversation })).isReplying).toBe(false);

  await rig.restart();
  expect((await rig.api.accounts.list()).accounts).toEqual([account]);
  await rig.say(conversation, 'again');
  expect(outline(rig.sim.requests.at(-1))).toEqual(['user: question 1', 'assistant: answer 1', 'user: again']);

  const undo = (await rig.api.backups.list()).find(({ kind }) => kind === 'restore')!;
  rig.clock.advance(1);
  await rig.api.backups.restore({ name: undo.name });
  expect((await rig.messages(conversation)).map(({ text }) => text)).toContain('under way');
});

test('a damaged, empty or unknown backup is refused, and so is a restore without the lock', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(50);
  const { name } = await rig.api.backups.create();
  await expect(restoreClosed(rig.dataFolder, name, 1)).rejects.toThrow('Another Pleat');
  await expect(rig.api.backups.restore({ name: '../pleat.db' })).rejects.toThrow('no such backup');
  const path = join(backupsFolder(rig.dataFolder), name);
  const bytes = readFileSync(path);
  for (const damaged of [bytes.subarray(0, bytes.length / 2), Buffer.from(bytes).fill(7, 8192, 20_000), '']) {
    writeFileSync(path, damaged);
    await expect(rig.api.backups.restore({ name })).rejects.toThrow('That backup is damaged');
  }
  expect(await rig.messages(conversation)).toHaveLength(100);
  expect(readdirSync(backupsFolder(rig.dataFolder))).toEqual([name]);
});

test.each([0, 8192])(
  'G2: a database damaged from byte %i is set aside by a restore, not overwritten',
  async (start) => {
    const folder = folderWith('Saved');
    const { name } = takeSnapshot(folder, 'daily', 0);
    const damaged = readFileSync(databasePath(folder)).fill(7, start);
    writeFileSync(databasePath(folder), damaged);
    expect(() => takeSnapshot(folder, 'daily', DAY)).toThrow('The database is damaged');
    expect(await restoreClosed(folder, name, 0)).toBeNull();
    expect(titlesIn(folder)).toEqual(['Saved']);
    expect(readFileSync(join(backupsFolder(folder), 'damaged-1970-01-01T000000.000Z.db')).equals(damaged)).toBe(true);
  },
);

test('a migration is preceded by a backup, which is migrated when it is restored', async () => {
  const folder = folderWith('Old');
  expect(listBackups(folder)).toEqual([]);
  const migrations = MIGRATIONS as string[];
  const versionOf = (path: string) => withDatabase(path, (db) => db.pragma('user_version', { simple: true }));
  migrations.push('CREATE TABLE later (id INTEGER)');
  onTestFinished(() => void migrations.pop());
  expect(titlesIn(folder)).toEqual(['Old']);
  const [{ name, kind }] = listBackups(folder);
  expect([kind, versionOf(join(backupsFolder(folder), name))]).toEqual(['migration', migrations.length - 1]);
  await restoreClosed(folder, name, 1);
  expect(versionOf(databasePath(folder))).toBe(migrations.length);
});
