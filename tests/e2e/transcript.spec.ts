import type { Locator } from '@playwright/test';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const rowOf = (transcript: Locator, text: string) =>
  transcript.getByRole('article').filter({ has: transcript.page().getByText(text, { exact: true }) });

test('a reply streams, stops with its text kept, and is retried as another version', async ({ pleat, sim }) => {
  const { transcript, send, button } = screenOf(await pleat.start());
  sim.script('turn', { reasoning: 'Weighing **both** ways', text: 'First answer' });
  const thinking = sim.hold('turn', { at: 'reasoning' });
  await send('Which way?');
  await expect(button('Thinking…')).toBeVisible();
  thinking.release();
  await expect(transcript).toContainText('First answer');
  await expect(transcript).not.toContainText('Weighing');
  await button('Reasoning').click();
  await expect(transcript).toContainText('Weighing both ways');

  sim.script('turn', { text: `**Bold ${'and long '.repeat(40)}finish**` });
  sim.hold('turn', { at: 'mid-stream' });
  await button('Retry').click();
  await expect(transcript.getByRole('article', { name: 'Assistant' }).locator('strong')).toContainText('Bold and');
  await button('Stop').click();
  await expect(transcript).toContainText(/Bold and long.*Stopped/);
  await expect(transcript).not.toContainText('finish');

  sim.script('turn', { text: 'Third answer' });
  const waiting = sim.hold('turn');
  await button('Retry').click();
  await expect(transcript).toContainText('Waiting for the model');
  waiting.release();
  await expect(transcript).toContainText('Third answer');
  await expect(transcript.getByRole('group', { name: 'Versions' })).toHaveText('3 / 3');
});

test('an edit makes a branch, survives a refusal, and leaves a way back', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const { transcript, say, send, button } = screenOf(page);
  const editor = page.getByRole('textbox', { name: 'Edited text' });
  await say('Tea');
  const held = sim.hold('turn');
  await send('With milk');
  await held.reached;

  await rowOf(transcript, 'Tea').getByRole('button', { name: 'Edit' }).click();
  await page.keyboard.type(' or coffee');
  await editor.dispatchEvent('keydown', { key: 'Escape', isComposing: true });
  await editor.press('Enter');
  await expect(page.getByText('A reply is still being written')).toBeVisible();
  await expect(editor).toHaveValue('Tea or coffee');
  held.release();
  await expect(button('Send')).toBeVisible();
  await editor.press('Enter');
  await expect(transcript).toContainText('You said: Tea or coffee');
  await expect(transcript).not.toContainText('With milk');
  await expect(button('Send')).toBeVisible();

  await button('Previous version').click();
  await expect(transcript).toContainText(/Tea1 \/ 2.*You said: With milk/);
  await expect(button('Previous version')).toBeFocused();
  await button('Next version').click();
  await expect(transcript).toContainText('You said: Tea or coffee');
});

test('ORCMP-005: Compact up to here folds that prefix and no more', async ({ pleat, sim }) => {
  const { transcript, say, button } = screenOf(await pleat.start());
  for (const text of ['Alpha', 'Beta', 'Gamma']) await say(text);
  await rowOf(transcript, 'You said: Beta').getByRole('button', { name: 'Compact up to here' }).click();

  await expect(transcript).toContainText(
    /You said: Beta\$[\d.]+4 messages compacted · \d+ → \d+ tokens · NativeWhat was keptUndo compactionGamma/,
  );
  const sent = JSON.stringify(sim.of('v1')[0]!.body.input);
  expect(sent).toContain('You said: Beta');
  expect(sent).not.toContain('Gamma');
  await expect(button('Compact up to here')).toHaveCount(2);

  await pleat.command('toggle-transcript');
  await expect(transcript).toContainText(/^4 messages compacted.*You said: Gamma/);
  await button('Show the originals').click();
  await expect(transcript).toContainText(/^Alpha.*4 messages compacted.*Gamma/);
});

function seedLongConversation(dataFolder: string) {
  const store = openStore(dataFolder, 'host');
  const { id } = store.conversations.create(Date.now(), { title: 'Long' });
  store.write(() => {
    for (let index = 0; index < 3000; index++) {
      const text = `Message ${index}${'\n\nMore.'.repeat(index % 7)}`;
      const item = index % 2 ? assistantMessage(text) : inputMessage('user', text);
      store.entries.add(id, { item, createdAt: Date.now() });
    }
  });
  store.close();
}

/** Scrolls to an end of what is loaded, waits for the page beyond it, and says how far the row there has moved. */
function driftAt(log: HTMLElement, end: number) {
  const rowAtEnd = () => [...log.querySelectorAll('article')].at(end)!;
  log.scrollTop = end === 0 ? 0 : log.scrollHeight;
  const row = rowAtEnd();
  const { top } = row.getBoundingClientRect();
  return new Promise<number>((resolve) => {
    const check = () =>
      rowAtEnd() === row ? requestAnimationFrame(check) : resolve(Math.abs(row.getBoundingClientRect().top - top));
    check();
  });
}

test("thousands of messages keep a bounded number of rows, and the reader's place", async ({ pleat, sim }) => {
  const page = await pleat.start({ seed: seedLongConversation });
  const { transcript, link, send, button } = screenOf(page);
  const rows = transcript.getByRole('article');
  await link('Long').click();
  await expect(transcript.getByText('Message 2999')).toBeInViewport();
  await expect.poll(() => transcript.evaluate((log) => log.scrollTop)).toBeGreaterThan(0);

  for (let pages = 0; pages < 15; pages++) expect(await transcript.evaluate(driftAt, 0)).toBeLessThan(1.5);
  await expect(transcript).not.toContainText('Message 2999');
  await expect.poll(() => rows.count()).toBeLessThan(90);
  for (let pages = 0; pages < 3; pages++) expect(await transcript.evaluate(driftAt, -1)).toBeLessThan(1.5);
  await button('Jump to latest').click();
  await expect(transcript.getByText('Message 2999')).toBeInViewport();
  await expect.poll(() => transcript.evaluate((log) => log.scrollTop)).toBeGreaterThan(0);

  await page.keyboard.press('PageUp');
  await expect(button('Jump to latest')).toBeVisible();
  const lines = Array.from({ length: 120 }, (_, index) => `Line ${index}.`);
  sim.script('turn', { text: lines.join('\n\n') });
  const held = sim.hold('turn', { at: 'mid-stream' });
  await send('Go on');
  await expect(transcript.locator('[aria-busy="true"] p').last(), 'sending follows the end').toBeInViewport();
  await expect(transcript).toContainText('Line 40.');

  const reading = transcript.getByText('Line 10.');
  // Until the Page Up above has run out, scrolling counts as its momentum.
  await expect(async () => {
    await reading.evaluate((line) => line.scrollIntoView());
    await expect(button('Jump to latest')).toBeVisible({ timeout: 500 });
    await expect(reading).toBeInViewport({ timeout: 500 });
  }).toPass();
  const place = await reading.boundingBox();
  held.release();
  await expect(transcript).toContainText('Line 119.');
  await expect(button('Send')).toBeVisible();
  expect(await reading.boundingBox()).toEqual(place);
});
