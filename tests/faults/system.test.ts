// Faults that the system itself causes. They need Linux.
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { databasePath, listBackups } from '../../src/main/store/snapshots.ts';
import { bring, chat, file, listed } from '../engine/importing.ts';
import { startRig } from '../engine/rig.ts';

const NOBODY = 65_534;
const limitFiles = (bytes: number | string) => execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

test('G2: while no file can be written, a reply, a backup and an import say so, and all work afterwards', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  const [text, path] = ['A long answer. '.repeat(50), file(chat('Brought'))];
  const held = rig.sim.hold('turn', { at: 'mid-stream', reply: { text } });
  await rig.api.chat.send({ conversation, text: 'Tell me' });
  await rig.next('text', (event) => event.text.includes('answer'));
  onTestFinished(() => void limitFiles('unlimited'));
  limitFiles(1);
  held.release();
  expect((await rig.replyEnded(conversation)).failure.message).toMatch(/has room.*not saved yet/);
  expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text, status: 'unsaved' });
  await expect(rig.api.backups.create()).rejects.toThrow('has room');
  await expect(bring(rig, path)).rejects.toThrow('has room');
  expect(listBackups(rig.dataFolder)).toEqual([]);

  limitFiles('unlimited');
  await rig.restart();
  expect((await rig.messages(conversation)).at(-1)).toMatchObject({ text, status: 'done' });
  await bring(rig, path);
  expect(listed(rig)).toEqual({ Test: 4, Brought: 2 });
  expect(rig.store.sql.value('PRAGMA integrity_check')).toBe('ok');
});

test.each(['folder', 'database'])(
  'a read-only %s stops the start with its reason, and is left as it was',
  async (what) => {
    const rig = await startRig();
    await rig.seed(1);
    await rig.quit();
    rig.store.close();
    rig.store = undefined;
    const { dataFolder } = rig;
    const setModes = (mode: number) => {
      for (const name of readdirSync(dataFolder)) chmodSync(join(dataFolder, name), mode);
    };
    setModes(0o777);
    chmodSync(databasePath(dataFolder), 0o444);
    chmodSync(dataFolder, what === 'folder' ? 0o555 : 0o777);
    const before = readFileSync(databasePath(dataFolder));
    // Root may write to anything.
    const isRoot = process.getuid() === 0;
    if (isRoot) process.seteuid(NOBODY);
    const failure = await rig.start().catch((error) => error);
    if (isRoot) process.seteuid(0);
    expect(failure).toMatchObject({ code: 'storage', message: expect.stringMatching(/read-only|can be written to/) });
    expect(readFileSync(databasePath(dataFolder)).equals(before)).toBe(true);
    chmodSync(dataFolder, 0o700);
    setModes(0o700);
    await rig.start();
    expect(listed(rig)).toEqual({ Test: 2 });
  },
);

test('the app and three commands write at once, and every write is there', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const pleat = (...args: string[]) =>
    promisify(execFile)(process.execPath, [join(import.meta.dirname, '../../build/pleat.js'), ...args], {
      env: { PLEAT_DATA_DIR: rig.dataFolder },
    });
  const exportOf = (name: string) =>
    file(Array.from({ length: 200 }, (_, index) => chat(`${name} ${index}`, Array(50).fill('word '.repeat(50)))));
  const state = { isRunning: true };
  const commands = Promise.all([pleat('import', exportOf('A')), pleat('import', exportOf('B')), pleat('backup')]);
  const ended = commands.finally(() => (state.isRunning = false));
  let turns = 0;
  while (state.isRunning) await rig.say(conversation, `turn ${++turns}`);
  await ended;
  const { Test, ...imported } = listed(rig);
  expect([Test, Object.values(imported)]).toEqual([2 * turns, Array(400).fill(50)]);
  expect(rig.store.sql.value('PRAGMA integrity_check')).toBe('ok');
});
