import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { overStdio } from '../engine/reference-server.ts';
import { png } from '../engine/sample-files.ts';
import { chatgpt, says } from '../unit/formats-samples.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const RICH = `## Tides

**High** water, a [link](https://example.com), \`code\` and \\(x^2\\).

$$\\sum_{n=1}^9 n$$

| Port | Time |
|---|---|
| Lisbon | 12:40 |

- [x] Checked

> Quoted

\`\`\`js
const tide = fold('sea', 2); // ${'Wider than the column. '.repeat(8)}
\`\`\`

![A chart](https://example.com/chart.png)`;

/** Every default rule in light, and the rules of colour again in dark. A scope spares what was audited already. */
async function audit(page: Page, state: string, scope = 'html') {
  // Sending axe to the page takes longer than most audits, so it goes once.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
  const axe = () =>
    new AxeBuilder({ page, axeSource })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .include(scope);
  const found = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const rules = colorScheme === 'light' ? axe() : axe().withRules(['color-contrast', 'link-in-text-block']);
    for (const { id, nodes } of (await rules.analyze()).violations)
      found.push(...nodes.map((node) => `${colorScheme} ${id} ${node.html.slice(0, 90)} ${node.failureSummary}`));
  }
  expect.soft(found, state).toEqual([]);
  expect.soft(await page.evaluate(() => document.getAnimations().length), `${state}: motion`).toBe(0);
}

/** What a screen reader has been given to say, from the browser's accessibility tree. */
async function spoken(page: Page) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', {
    expression: 'document.querySelector("body > [aria-live]")',
  });
  const { nodes } = await session.send('Accessibility.queryAXTree', { objectId: result.objectId, role: 'StaticText' });
  await session.detach();
  return nodes.map(({ name }) => name?.value);
}

test('no screen has an axe violation, in either theme', async ({ pleat, sim }) => {
  test.slow();
  const folder = join(pleat.dataFolder, 'export');
  mkdirSync(folder);
  const imported = chatgpt([
    says('user', 'Draw it', { metadata: { attachments: [{ id: 'file-absent', name: 'chart.pdf' }] } }),
    says('assistant', { content_type: 'code', text: 'plot()' }, { recipient: 'python' }),
    says('assistant', 'Here it is.'),
  ]);
  writeFileSync(join(folder, 'conversations.json'), JSON.stringify([imported]));

  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  const { button, transcript, dialog, toasts, composer } = screen;
  const check = (state: string, scope?: string) => audit(page, state, scope);
  const choose = (item: string) => page.getByRole('menuitem', { name: item }).click();
  async function checkDialog(state: string, content: string | RegExp = /./) {
    await expect(dialog).toContainText(content);
    await check(state, '[role="dialog"]');
    await screen.closeDialog();
  }
  async function checkTabs(scope: string) {
    for (const tab of await page.locator(scope).getByRole('tab').all()) {
      await tab.click();
      await expect(page.getByRole('tabpanel', { name: await tab.innerText() })).toContainText(/\w/);
      await check(await tab.innerText(), scope);
    }
  }

  await page.getByText('Other ways').click();
  await check('first run');
  await button('Use a device code').click();
  await expect(page.getByLabel('Device code')).toBeVisible();
  await check('device code');
  await button('Cancel').click();
  await screen.addKey(sim.apiKey, sim.apiUrl);
  await composer.fill('/');
  await check('empty, with slash commands');

  await button('New project').click();
  await page.getByLabel('Name').fill('Thesis');
  await check('project', '[role="dialog"]');
  await button('Create').click();
  await screen.openSettings('Tools');
  await button('Add a server').click();
  const mcpServers = { reference: overStdio(join(pleat.dataFolder, 'pid')) };
  await page.getByLabel('Server JSON').fill(JSON.stringify({ mcpServers }));
  await check('adding a server', '[role="dialog"]');
  await button('Add and start').click();
  await expect(dialog).toContainText('Running');
  await checkTabs('[role="dialog"]');
  await screen.closeDialog();

  const session = await page.context().newCDPSession(page);
  const drop = { x: 900, y: 300, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  await session.send('Input.dispatchDragEvent', { type: 'dragEnter', ...drop });
  await expect(page.getByText('Drop to import')).toBeVisible();
  await check('dropping');
  await session.send('Input.dispatchDragEvent', { type: 'drop', ...drop });
  await expect(toasts).toContainText('1 conversation added');
  await check('imported', '.toasts');
  await toasts.getByRole('button', { name: 'Dismiss' }).click();
  await screen.link('Tides').click();
  await button('Ran Python').click();
  await page.getByRole('switch', { name: 'Web search' }).click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Attach files').click()]);
  await chooser.setFiles({ name: 'photo.png', buffer: png(1, 60, 60), mimeType: 'image/png' });
  await expect(page.getByRole('list', { name: 'Files to send' })).toContainText('tokens');
  await check('imported content and a file to send');
  const search = { query: 'tides', pages: [{ title: 'Tide tables', url: 'https://example.com/tides' }] };
  sim.script('turn', { text: RICH, reasoning: 'The **Moon** pulls.', search });
  await screen.say('When is high tide?', 'Tide tables');
  await button('Reasoning').click();
  // Contrast is measured only for what is in view.
  await pleat.setViewport(1440, 1150);
  await expect(transcript.locator('.maths:not([data-is-typeset])')).toHaveCount(0);
  await check('a rich reply');

  sim.script('turn', { toolCall: { name: 'reference__echo', arguments: { message: 'Hello' } } });
  const held = sim.hold('turn');
  await screen.send('Echo this');
  await held.reached;
  await screen.send('Queued');
  await expect(page.getByRole('list', { name: 'Queued messages' })).toBeVisible();
  await button('New conversation').click();
  held.release();
  await expect(toasts, 'an approval off screen is announced').toContainText('A tool needs your approval in “Tides”');
  await button('Open').click();
  await expect(button('Allow once')).toBeVisible();
  await check('approval and queue');
  await button('Remove from the queue').click();
  await button('Allow once').press('Enter');
  await button('Used echo from reference').click();
  await expect(button('Send')).toBeVisible();

  await screen.send('/pin Use metric units');
  await expect(toasts).toContainText('Note pinned');
  const compacting = sim.hold('v1');
  await button('Compact').click();
  await compacting.reached;
  await check('compacting', '.toasts');
  compacting.release();
  await expect(transcript).toContainText('messages compacted');
  sim.script('turn', { error: { status: 400, message: 'Not today' } });
  await screen.send('Fail');
  await expect(transcript.getByRole('alert')).toBeVisible();
  await page.getByRole('meter', { name: 'Context' }).focus();
  await check('a tool, a fold, a failure, a toast and the legend');
  await screen.showCompacted.click();
  await pleat.command('toggle-panel');
  await expect(button('Show the originals')).toBeVisible();
  await expect(button('Copy as JSON')).toBeVisible();
  await check('a placeholder and the panel');
  await checkTabs('.panel');
  await button('Close the panel').click();
  await button('What was kept').click();
  await checkDialog('checkpoint', 'Went in');
  await screen.showCompacted.click();

  await button('Conversation menu').click();
  await expect(page.getByRole('menu')).toBeVisible();
  await check('menu');
  await choose('Compact with a summary');
  await checkDialog('summary');
  for (const name of ['fresh', 'instructions', 'rename', 'move', 'export', 'restore', 'shortcuts']) {
    await screen.send(`/${name}`);
    await checkDialog(name);
  }
  await screen.send('/search tide');
  await expect(dialog.getByRole('status')).toContainText(/\d/);
  await checkDialog('search');
  await pleat.command('palette');
  await checkDialog('palette', 'Compact');
  await page.getByRole('button', { name: /^Model:/ }).click();
  await checkDialog('model picker', 'GPT');
  await button('Enlarge photo.png').click();
  await checkDialog('image');
  await button('More actions').first().click();
  await choose('Delete this turn');
  await checkDialog('deleting a turn');
  await screen.send('/archive');
  await button('Archived').click();
  await expect(screen.link('Tides')).toBeVisible();
  await check('archive');
});

function seed(dataFolder: string) {
  const store = openStore(dataFolder, 'host');
  const { id } = store.conversations.create(Date.now(), { title: 'Long' });
  store.write(() => {
    for (let turn = 0; turn < 150; turn++)
      for (const item of [
        inputMessage('user', `Prompt ${turn}.`),
        assistantMessage(`Reply ${turn}. ${'Words. '.repeat(50)}`),
      ])
        store.entries.add(id, { item, createdAt: Date.now() });
  });
  store.close();
}

test('the keyboard reaches everything and keeps its place, and a turn is announced', async ({ pleat, sim }) => {
  const page = await pleat.start({ seed });
  const screen = screenOf(page);
  const { button, composer, transcript, toasts } = screen;
  const focused = page.locator(':focus');
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }
  async function step(way: 'next' | 'previous', landing: typeof composer) {
    await pleat.command(`${way}-region`);
    await expect(landing).toBeFocused();
  }
  async function tabTo(name: string) {
    for (let tabs = 0; tabs < 8 && (await focused.getAttribute('aria-label')) !== name; tabs++) await press('Tab');
    await expect(focused).toHaveAccessibleName(name);
    await expect(focused).toHaveCSS('outline-style', 'solid');
  }

  await expect(screen.link('Long')).toBeVisible();
  await step('next', page.locator('.sidebar-list [tabindex="0"]'));
  await press('End', 'Enter');
  await expect(transcript).toContainText('Reply 149.');
  await expect(composer).toBeFocused();

  sim.script('turn', { text: '**Bold** words' });
  const held = sim.hold('turn');
  await screen.send('Hello');
  await expect(page.getByRole('button', { name: 'Stop' })).toHaveCount(1);
  held.release();
  await expect.poll(() => spoken(page)).toEqual(['Replying', 'Reply finished. Bold words']);
  await expect(composer).toBeFocused();
  for (const name of ['Send', 'New conversation']) await expect(page.getByRole('button', { name })).toHaveCount(1);
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(1);
  await expect(button('Compact')).toHaveCount(1);

  await step('previous', transcript);
  await press('Tab', 'Alt+ArrowUp');
  await expect(focused).toHaveAccessibleName('Reasoning');
  await press('Alt+ArrowUp', 'Alt+ArrowUp', 'Alt+ArrowDown');
  await tabTo('Edit');
  await press('Enter');
  await expect(focused).toHaveValue('Hello');
  await press('Escape');
  await expect(transcript).toBeFocused();
  await press('Tab');
  await tabTo('More actions');
  await press('Enter');
  await page.getByRole('menuitem', { name: 'Delete this turn' }).press('Enter');
  await expect(transcript).not.toContainText('Hello');
  await expect(page.locator('[role="log"]:focus-within')).toHaveCount(1);
  await step('next', toasts.getByRole('button', { name: 'Undo' }));
  await press('Enter');
  await expect(transcript).toContainText('Hello');
  await expect(composer).toBeFocused();

  await pleat.command('outline');
  await expect(page.getByRole('navigation', { name: 'Outline' })).toBeVisible();
  await step('next', page.getByRole('tab', { name: 'Outline' }));
  await press('Escape');
  await expect(composer).toBeFocused();
  await button('Settings').press('Enter');
  await expect(page.locator('[role="dialog"]:focus-within')).toHaveCount(1);
  await screen.closeDialog();
  await expect(button('Settings')).toBeFocused();

  await button('Copy').last().focus();
  await expect(async () => {
    await transcript.evaluate((element) => element.scrollTo(0, 0));
    await expect(transcript, 'the row has left the page').toBeFocused({ timeout: 100 });
  }).toPass({ intervals: [0] });

  await screen.openSettings('Models');
  await page.getByLabel('Context window').fill('4000');
  await page.getByRole('tab', { name: 'Compaction' }).click();
  await screen.closeDialog();
  await expect(page.getByRole('meter')).toContainText('of 4k');
  await screen.send('And now?');
  await expect(button('Continue now')).toBeVisible();
  await expect.poll(() => spoken(page)).toContainEqual(expect.stringContaining('much larger'));
  await audit(page, 'a question', '.transcript-problem');

  // What the smallest window has to show at 200%.
  await page.setViewportSize({ width: 400, height: 300 });
  for (const part of [composer, button('Send'), button('Compact'), button('Conversation menu')])
    await expect(part).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(300);
  await page.emulateMedia({ forcedColors: 'active' });
  await composer.focus();
  await expect(page.locator('.composer-box')).toHaveCSS('outline-style', 'solid');
});
