import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

/** "Number 0" is the oldest. */
function addConversations(dataFolder: string, first: number, end: number) {
  const store = openStore(dataFolder, 'command');
  store.write(() => {
    for (let n = first; n < end; n++)
      store.conversations.create(Date.UTC(2025, 0) + n * 3_600_000, { title: `Number ${n}` });
  });
  store.close();
}

test('conversations are filed in projects, starred, archived, and marked when a reply ends off screen', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start({ seed: (dataFolder) => addConversations(dataFolder, 0, 2) });
  const screen = screenOf(page);
  const rows = page.getByRole('navigation').getByRole('listitem');
  async function choose(row, item: string) {
    await row.click({ button: 'right' });
    await page.getByRole('menuitem', { name: item }).click();
  }

  await screen.button('New project').click();
  await page.getByLabel('Name').fill('Thesis');
  await page.getByLabel('Instructions').fill('Cite sources.');
  await screen.button('Create').click();
  await choose(screen.button('Thesis'), 'Start a conversation here');
  await expect(screen.composer).toBeFocused();
  sim.script('title', { text: 'Chapter' });
  const held = sim.hold('turn');
  await screen.send('Begin');
  expect((await held.reached).body.instructions).toBe('Cite sources.');
  await screen.link('Number 1').click();
  held.release();
  await expect(screen.link('Chapter')).toHaveAccessibleDescription('Unread');

  await screen.link('Number 0').dragTo(screen.button('Thesis'));
  await choose(screen.link('Number 1'), 'Star');
  await expect(rows).toHaveText(['Starred', 'Number 1', 'Projects', 'Thesis', 'Chapter', 'Number 0']);
  await choose(screen.link('Number 0'), 'Move to project');
  await page.getByRole('option', { name: 'No project' }).click();
  await screen.link('Chapter').click();
  await screen.send('/instructions');
  await expect(page.getByLabel('From the project')).toHaveValue('Cite sources.');
  await screen.closeDialog();
  await screen.send('/archive');
  await expect(page.getByRole('link')).toHaveText(['Number 1', 'Number 0']);
  await screen.button('Archived').click();
  await expect(rows).toHaveText(['Today', 'Chapter']);

  await pleat.command('toggle-sidebar');
  await expect(rows).toHaveCount(0);
  await page.reload();
  await screen.button('Show sidebar').click();
  await expect(screen.link('Number 1')).toBeVisible();
});

test('a long sidebar keeps few rows in the page, holds its place, and works by keyboard', async ({ pleat }) => {
  const page = await pleat.start({ seed: (dataFolder) => addConversations(dataFolder, 0, 2000) });
  const screen = screenOf(page);
  const list = page.locator('.sidebar-list');
  await screen.link('Number 1999').focus();
  await page.keyboard.press('End');
  await expect(screen.link('Number 0')).toBeFocused();
  for (const key of ['ArrowUp', 'Delete']) await page.keyboard.press(key);
  await expect(screen.link('Number 0')).toBeFocused();
  await page.keyboard.press('Shift+F10');
  await expect(page.getByRole('menu')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(screen.link('Number 0')).toBeFocused();
  await expect(list.locator('[tabindex="0"]')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await pleat.command('previous-conversation');
  await expect(screen.link('Number 2')).toHaveAttribute('aria-current', 'page');

  await list.evaluate((element) => element.scrollTo(0, 32_000));
  await expect(screen.link('Number 995')).toBeInViewport();
  const box = await screen.link('Number 995').boundingBox();
  addConversations(pleat.dataFolder, 2000, 2300);
  await expect.poll(() => list.evaluate((element) => element.scrollTop), { intervals: [50] }).toBeGreaterThan(40_000);
  expect(await screen.link('Number 995').boundingBox()).toEqual(box);
  expect(await page.getByRole('link').count()).toBeLessThan(80);
});
