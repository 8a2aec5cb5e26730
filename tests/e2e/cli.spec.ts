import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { assistantMessage, inputMessage, reasoningSummary } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { LAUNCHER, end } from './hosts/host.ts';
import { printedUrl } from './hosts/web.ts';

/** A question, a first answer left on another branch, a stopped answer, a checkpoint, then `more` messages. */
function seed(dataFolder: string, title: string, more = 0) {
  const store = openStore(dataFolder, 'command');
  const { id } = store.conversations.create(1, { title });
  const add = (item, fields = {}) => store.entries.add(id, { item, createdAt: 1, ...fields });
  const parent = add(inputMessage('user', '折り目とは?'));
  add(assistantMessage('First answer'));
  add(reasoningSummary('Thinking'), { parent, identity: 'its-account' });
  const anchor = add(assistantMessage('Look:\n```js\nfold('), { status: 'stopped' });
  store.checkpoints.add(id, {
    anchor,
    previous: null,
    windowNumber: 1,
    identity: 'its-account',
    inputHash: 'hash',
    madeBy: null,
    isMidTurn: false,
    textOffset: 0,
    cuts: {},
    state: 'applied',
    strategy: 'v1',
    model: 'gpt-6-sol',
    tokensBefore: 900,
    tokensAfter: 40,
    createdAt: 2,
    items: [{ type: 'compaction', encrypted_content: 'sealed' }],
  });
  store.write(() => {
    for (let index = 0; index < more; index++) add(inputMessage('user', `Message ${index} ${'.'.repeat(1000)}`));
  });
  store.close();
  return id;
}

test('list counts the current branch, and keeps control characters from the terminal', async ({ pleat }) => {
  const title = 'Folds\n\u001b[2Jand pleats';
  const id = seed(pleat.dataFolder, title);
  expect(JSON.parse((await pleat.cli('list', '--json')).stdout)).toEqual([{ id, title, messages: 2 }]);
  expect((await pleat.cli('list')).stdout).toBe(`${id}       2  Folds [2Jand pleats\n`);
});

test('export gives the branch as Markdown, and every branch and checkpoint as JSON', async ({ pleat }) => {
  const id = seed(pleat.dataFolder, 'On <b>folds</b>');
  const time = expect.stringMatching(/^_19\d\d-\d\d-\d\d \d\d:\d\d_$/);
  expect((await pleat.cli('export', id, '--format', 'markdown')).stdout.split('\n\n')).toEqual([
    '# On \\<b\\>folds\\</b\\>',
    '## You',
    time,
    '折り目とは?',
    '## Assistant',
    time,
    '> **Thinking**\n> \n> Thinking',
    'Look:\n```js\nfold(\n```',
    '_Unfinished._',
    '---',
    '_2 messages compacted · 900 → 40 tokens_',
    '---\n',
  ]);
  const { stdout } = await pleat.cli('export', id, '--format', 'json');
  expect(JSON.parse(stdout)).toMatchObject({
    format: 'pleat-conversation',
    version: 1,
    head: '1-4',
    entries: [
      { id: '1-1', parent: null },
      { id: '1-2', parent: '1-1', item: assistantMessage('First answer') },
      { id: '1-3', parent: '1-1' },
      { id: '1-4', parent: '1-3', status: 'stopped' },
    ],
    checkpoints: [{ anchor: '1-4', state: 'applied', items: [{ encrypted_content: 'sealed' }] }],
  });
  expect(JSON.parse(stdout).checkpoints[0].identity).toBe('its-account');
});

test('a long export is whole, is not disturbed by a write, and ends quietly when its reader leaves', async ({
  pleat,
}) => {
  const id = seed(pleat.dataFolder, 'Long', 1000);
  const start = (format: string) =>
    spawn(process.execPath, [LAUNCHER, 'export', id, '--format', format], { env: pleat.env });
  expect((await pleat.cli('export', id)).stdout.match(/^Message \d+/gm)).toEqual(
    Array.from({ length: 1000 }, (_, index) => `Message ${index}`),
  );

  const paused = start('json');
  await once(paused.stdout, 'readable');
  const store = openStore(pleat.dataFolder, 'command');
  store.entries.add(id, { item: inputMessage('user', 'Too late'), createdAt: 3 });
  store.close();
  expect(JSON.parse(await text(paused.stdout)).entries).toHaveLength(1004);

  const abandoned = start('markdown');
  abandoned.stdout.once('data', () => abandoned.stdout.destroy());
  expect(await Promise.all([text(abandoned.stderr), once(abandoned, 'exit')])).toEqual(['', [0, null]]);
});

test('a wrong command says what is wrong, with its exit code', async ({ pleat }) => {
  const cases: [string, number, string][] = [
    ['fold', 2, 'There is no command "fold"'],
    ['list --xml', 2, "Unknown option '--xml'"],
    ['export', 2, 'Usage: pleat export ID'],
    ['export x --format pdf', 2, '--format takes markdown or json'],
    ['web --port 70000', 2, '--port takes a number'],
    ['export missing', 1, 'There is no such conversation'],
  ];
  for (const [line, code, words] of cases) {
    expect(await pleat.cli(...line.split(' '))).toEqual({ code, stdout: '', stderr: expect.stringContaining(words) });
  }
  expect((await pleat.cli('--help')).stdout).toContain('pleat list [--json]');
  expect((await pleat.cli('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test('the demo opens on a long conversation whose checkpoint keeps a fact from its start', async ({ pleat, page }) => {
  const demo = spawn(process.execPath, ['build/demo/main.ts', 'web'], { env: pleat.env });
  try {
    await page.goto(await printedUrl(demo));
    const transcript = page.getByRole('log', { name: 'Transcript' });
    await expect(transcript).toContainText('a warning that people learn to ignore');
    await page.getByRole('textbox', { name: 'Message' }).fill('What is my budget?');
    await page.getByRole('button', { name: 'Send' }).click();
    await expect(transcript).toContainText('Your budget is 220 euros per station');
  } finally {
    await end(demo, 'SIGTERM');
  }
  if (process.platform !== 'win32') expect(demo.exitCode).toBe(0);
});
