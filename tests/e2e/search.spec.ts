import { spawnSync } from 'node:child_process';
import type { Page } from '@playwright/test';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { LAUNCHER } from './hosts/host.ts';
import { screenOf } from './screen.ts';

const PACKING = `${'Another thing to pack\n'.repeat(120)}The café is at Gare de Lyon`;

/** A long message and a reply left on another branch, then 400 more messages, all compacted and folded away. */
function seed(dataFolder: string) {
  const store = openStore(dataFolder, 'command');
  const createdAt = Date.UTC(2026, 4, 8, 12);
  const { id } = store.conversations.create(createdAt, { title: 'Night train', transcriptMode: 'placeholder' });
  const add = (item, fields = {}) => store.entries.add(id, { item, createdAt, ...fields });
  const entry = add(inputMessage('user', PACKING));
  add(assistantMessage('Take the **sleeper** to Venice.'));
  add(assistantMessage('Meet at the cafe, then.'), { parent: entry });
  store.write(() => {
    for (let stop = 1; stop <= 200; stop++) {
      add(inputMessage('user', `What is at stop ${stop}?`));
      add(assistantMessage(`Platform ${stop}`));
    }
  });
  store.checkpoints.add(id, {
    anchor: store.branches.head(id)!.id,
    previous: null,
    windowNumber: 1,
    identity: null,
    madeBy: null,
    inputHash: 'hash',
    isMidTurn: false,
    textOffset: 0,
    cuts: {},
    state: 'applied',
    strategy: 'summary',
    model: 'gpt-6-sol',
    tokensBefore: 9000,
    tokensAfter: 40,
    createdAt,
    items: [],
  });
  store.conversations.create(createdAt + 1, { title: 'Cafés of Vienna' });
  store.close();
  return { conversation: id, entry };
}

/** The highlighted words that are on screen. */
const highlighted = (page: Page) =>
  page.evaluate(() => {
    const view = document.querySelector('[role=log]')?.getBoundingClientRect();
    const visible = [...(CSS.highlights.get('revealed') ?? [])].filter((range) => {
      const { top, bottom } = range.getBoundingClientRect();
      return top >= view.top && bottom <= view.bottom;
    });
    return [...new Set(visible.map(String))];
  });

test('a hit opens where it is: folded, clamped, far back or on another branch', async ({ pleat }) => {
  seed(pleat.dataFolder);
  const page = await pleat.start();
  const { button, dialog, transcript, send, showCompacted } = screenOf(page);
  const field = page.getByRole('combobox', { name: 'Search' });
  const hits = dialog.getByRole('option');

  await button('Search').click();
  await expect(field).toBeFocused();
  await field.pressSequentially('CAFE');
  await expect(hits).toHaveText([/^Cafés of Vienna/, /Assistant.*Meet at the cafe/, /Night trainYouCompacted.*café/]);
  await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await field.press(key);
  await expect.poll(() => highlighted(page)).toEqual(['café']);
  await expect(showCompacted).toBeChecked();
  expect(await transcript.getByRole('article').count()).toBeLessThan(100);

  await pleat.command('find');
  await field.fill('platform');
  await expect(hits).toHaveCount(20);
  await hits.last().scrollIntoViewIfNeeded();
  await expect(hits).toHaveCount(40);
  // Enter does not wait for the results, and must not open one of the query before.
  await field.fill('"platform 100"');
  await field.press('Enter');
  await expect.poll(() => highlighted(page)).toEqual(['Platform 100']);

  await pleat.command('find');
  await field.fill('vienna');
  await expect(dialog).toContainText('Nothing found in this conversation');
  await button('Search all conversations').click();
  await expect(hits).toHaveCount(1);
  await field.press('Escape');

  await send('/search sleeper');
  await hits.filter({ hasText: 'Other branch' }).click();
  await expect.poll(() => highlighted(page)).toEqual(['sleeper']);
  await expect(transcript.getByRole('group', { name: 'Versions' })).toHaveText('1 / 2');
});

test('pleat search prints whole texts, a line for each query', async ({ pleat }) => {
  const { conversation, entry } = seed(pleat.dataFolder);
  const line = `${JSON.stringify([{ conversation, entry, text: PACKING }])}\n`;
  expect((await pleat.cli('search', '--json', '--', '-lyon')).stdout).toBe(line);
  expect((await pleat.cli('search', '--json', '--', '--help')).stdout).toBe('[]\n');
  expect((await pleat.cli('search', 'sleeper')).stdout).toBe(`${conversation}       2  Take the sleeper to Venice.\n`);
  expect((await pleat.cli('search', 'lyon', '--recall')).code).toBe(2);

  const args = [LAUNCHER, 'search', '-', '--conversation', conversation, '--limit', '1', '--recall', '--json'];
  const env = { ...process.env, PLEAT_DATA_DIR: pleat.dataFolder };
  const { stdout } = spawnSync(process.execPath, args, { env, input: 'Where in Lyon?\n\n', encoding: 'utf8' });
  expect(stdout).toBe(`${line}[]\n`);
});
