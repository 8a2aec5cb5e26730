import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

function seed(dataFolder: string) {
  const store = openStore(dataFolder, 'host');
  const { id } = store.conversations.create(Date.now(), { title: 'Long' });
  store.write(() => {
    for (let turn = 0; turn < 600; turn++) {
      const createdAt = new Date(2026, 0, 1 + Math.floor(turn / 4), 12).getTime();
      store.entries.add(id, { item: inputMessage('user', `Prompt ${turn}.`), createdAt });
      store.entries.add(id, { item: assistantMessage(`Reply ${turn}\n\n$$\\sum_{n=1}^{${turn}} n$$`), createdAt });
    }
  });
  store.close();
}

test('the outline and its commands jump through a long conversation, which reopens where it was left', async ({
  pleat,
}) => {
  const page = await pleat.start({ seed });
  await pleat.setViewport(1440, 900);
  const { transcript, link, button } = screenOf(page);
  const outline = page.getByRole('navigation', { name: 'Outline' });
  const current = outline.locator('[aria-current]');
  await link('Long').click();
  await expect(transcript).toContainText('Prompt 599.');
  await pleat.command('outline');
  await expect(current).toContainText('Prompt 599.');
  await expect(current).toBeInViewport();

  await outline.getByRole('list').evaluate((list) => (list.scrollTop = 0));
  await expect(outline).toContainText('Prompt 480.');
  await expect(outline.getByText('Prompt 521.')).toBeInViewport();
  await outline.getByRole('slider').fill('50');
  await outline.getByText('Prompt 300.').click();
  await expect(transcript.getByText('Prompt 300.')).toBeInViewport();
  expect(await outline.getByRole('listitem').count()).toBeLessThanOrEqual(160);
  for (const [command, turn] of [
    ['next-prompt', 301],
    ['previous-prompt', 300],
    ['previous-prompt', 299],
  ] as const) {
    await pleat.command(command);
    await expect(current).toContainText(`Prompt ${turn}.`);
  }

  const prompt = transcript.getByText('Prompt 299.');
  await expect(transcript.locator('.maths:not([data-is-typeset])')).toHaveCount(0);
  await page.evaluate(async () => void (await document.fonts.ready));
  // Read as it is left, since pages may still be loading around it.
  const y = await prompt.evaluate(
    (element, leave: HTMLElement) => {
      const { top } = element.getBoundingClientRect();
      leave.click();
      return top;
    },
    await button('New conversation').elementHandle(),
  );
  await expect(transcript).toBeHidden();
  await link('Long').click();
  await expect.poll(async () => Math.abs((await prompt.boundingBox())!.y - y)).toBeLessThan(1.5);

  await pleat.command('first-prompt');
  await expect(transcript.getByText('Prompt 0.')).toBeInViewport();
  await expect(transcript.getByRole('separator').first()).toHaveAccessibleName(/January 1, 2026/);
  await expect(transcript.locator('time').first()).toHaveAttribute('data-clock', /12:00/);
});
