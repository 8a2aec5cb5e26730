import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { splitObjects } from '../../src/main/transfer/import/split.ts';
import { bring, chat, count, file, listed } from './importing.ts';
import { type Rig, startRig } from './rig.ts';

const LONG = 30_000;
const long = () =>
  chat(
    'Long',
    Array.from({ length: LONG }, (_, index) => `message ${index}`),
  );
const until = (check: () => unknown) => expect.poll(check, { timeout: 30_000, interval: 5 }).toBeTruthy();
const isWritingLong = (rig: Rig) => count(rig, `conversation WHERE state = 'importing'`) > 0;

/** The built command, in a process of its own. */
function command(rig: Rig, path: string) {
  const child = spawn(process.execPath, ['out/main/cli.js', 'import', path], {
    env: { ...process.env, PLEAT_DATA_DIR: rig.dataFolder },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, stdout })) };
}

test('C2: conversations come out as their bytes arrive, wherever the chunks end', async () => {
  const conversations = [chat('A', ['\\"}{', 'é\\']), chat('B')];
  const bytes = Buffer.from(JSON.stringify(conversations));
  let read = 0;
  async function* chunks() {
    while (read < bytes.length) yield bytes.subarray(read, ++read);
  }
  const found = [];
  for await (const object of splitObjects(chunks())) found.push([JSON.parse(object.toString()), read]);
  expect(found).toEqual([
    [conversations[0], bytes.indexOf(',{"id":"B"')],
    [conversations[1], bytes.length - 1],
  ]);
});

test('C2: an export is stored while it is still being read; a cancel keeps whole conversations', async () => {
  const rig = await startRig();
  const total = 1500;
  const texts = Array.from({ length: 20 }, (_, index) => `word${index} `.repeat(60));
  const path = file(Array.from({ length: total }, (_, index) => chat(`Chat ${index}`, texts)));
  const steps = [];
  let cancelling;
  for await (const step of await rig.api.imports.run({ paths: [path] })) {
    steps.push(step);
    if (step.added > 0) cancelling ??= rig.api.imports.cancel();
  }
  await cancelling;
  const { added, isCancelled, messages } = steps.pop();
  const fractions = steps.map(({ fraction }) => fraction);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(steps.find((step) => step.added > 0).fraction).toBeLessThan(1);
  expect([isCancelled, added < total, messages]).toEqual([true, true, added * 20]);
  expect(Object.values(listed(rig))).toEqual(Array(added).fill(20));
  await until(() => count(rig, 'entry') === messages);
  expect(await bring(rig, path)).toMatchObject({ added: total - added, unchanged: added });
}, 60_000);

test('a command’s import is hidden until whole, outlives a launch of the app, and then shows in it', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const { ended } = command(rig, file(long()));
  await until(() => isWritingLong(rig));
  expect(listed(rig)).toEqual({ Test: 0 });
  await rig.restart();
  const shown = rig.next('reset', () => listed(rig).Long);
  await rig.say(conversation, 'Still usable');
  expect(await ended).toEqual({
    code: 0,
    stdout: '1 conversation added, 0 updated, 0 unchanged, 0 skipped. 30,000 messages added.\n',
  });
  await shown;
  expect(listed(rig)).toEqual({ Test: 2, Long: LONG });
}, 60_000);

// On Windows, every signal that is sent kills outright.
test.each<NodeJS.Signals>(process.platform === 'win32' ? ['SIGKILL'] : ['SIGINT', 'SIGKILL'])(
  'what %s leaves of a conversation is purged',
  async (signal) => {
    const rig = await startRig();
    const { child, ended } = command(rig, file([chat('Short'), long()]));
    await until(() => isWritingLong(rig));
    child.kill(signal);
    const { code, stdout } = await ended;
    if (signal === 'SIGINT') expect([code, stdout]).toEqual([130, expect.stringMatching(/^Cancelled\. 1 conv/)]);
    await rig.restart();
    await until(() => count(rig, 'conversation') === 1);
    expect([listed(rig), count(rig, 'entry'), count(rig, `entry_index('message')`)]).toEqual([{ Short: 2 }, 2, 0]);
  },
  60_000,
);
