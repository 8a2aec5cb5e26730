import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('conversations get titles, keep their own drafts, and can be renamed, deleted and brought back', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  sim.script('title', { text: 'Baking bread' });
  await screen.say('How long should dough rise?');
  await expect(screen.link('Baking bread')).toBeVisible();
  await screen.composer.fill('And rye?');

  await screen.button('New conversation').click();
  await expect(screen.composer).toHaveValue('');
  const held = sim.hold('turn', { at: 'mid-stream' });
  await screen.send('Second');
  const request = await held.reached;
  await expect(page.getByRole('img', { name: 'Replying' })).toBeVisible();
  await screen.button('Stop').click();
  expect(await request.closed).toBe('aborted');
  await screen.send('/rename <b>Mine</b>');
  await screen.link('Baking bread').click();
  await expect(screen.composer).toHaveValue('And rye?');
  for (const keys of ['z', 'z', 'z', 'Shift+z', 'Shift+z']) await screen.composer.press(`ControlOrMeta+${keys}`);
  await expect(screen.composer).toHaveValue('And rye?');

  await screen.link('<b>Mine</b>').hover();
  await page.getByRole('listitem').filter({ hasText: 'Mine' }).getByRole('button', { name: 'More' }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(page.getByLabel('Title')).toBeFocused();
  await page.keyboard.type('Renamed\n');
  await expect(screen.link('Renamed')).toBeVisible();

  await screen.button('Conversation menu').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(page.getByRole('link')).toHaveText(['Renamed']);
  await expect(screen.composer).toHaveValue('');
  await screen.button('Undo').click();
  await expect(screen.link('Baking bread')).toHaveAttribute('aria-current', 'page');
  await expect(screen.composer).toHaveValue('And rye?');

  await page.evaluate("location.hash = '#/c/gone'");
  await expect(page).toHaveURL(/#\/new$/);
  await expect(page.getByRole('alert')).toBeHidden();
});

test('the chosen model, effort and instructions reach the request', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const picker = page.getByRole('button', { name: /^Model: / });
  await screen.openSettings('Models');
  await page.getByLabel('Context window').fill('50000');
  await page.getByRole('tab', { name: 'General' }).click();
  await page.getByLabel('Instructions').fill('Be brief.');
  await screen.closeDialog();
  await expect(page.getByRole('meter', { name: 'Context' })).toContainText('of 50k');

  await picker.click();
  await screen.button('High').click();
  await page.getByRole('button', { name: /GPT-6 Luna.*\$0\.10/ }).click();
  await expect(screen.composer).toBeFocused();
  await screen.send('/instructions Rhyme.');
  await screen.say('One');
  expect(sim.of('turn')[0]!.body).toMatchObject({
    model: 'gpt-6-luna',
    reasoning: { effort: 'high' },
    instructions: 'Be brief.\n\nRhyme.',
  });

  await picker.click();
  await page.getByLabel('Model name or id').fill('my-own-model');
  await page.keyboard.press('Enter');
  await expect(picker).toContainText('my-own-model');
  const asked = sim.next('turn');
  await screen.send('Two');
  expect((await asked).body.model).toBe('my-own-model');
});

test('E1: the composer tells an input method, a command and a path apart', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const ime = await page.context().newCDPSession(page);
  async function compose(text: string) {
    await ime.send('Input.imeSetComposition', { text, selectionStart: 0, selectionEnd: text.length });
    for (const key of ['Enter', 'Escape']) await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key });
    await ime.send('Input.insertText', { text });
  }

  await expect(screen.composer).toBeFocused();
  await compose('日本');
  await expect(screen.composer).toHaveValue('日本');
  await page.keyboard.press('Enter');
  await expect(screen.transcript).toContainText('You said: 日本');
  await expect(screen.button('Send')).toBeVisible();
  await screen.say('/compact/notes.txt is a path');
  await screen.say('/shrug');

  await screen.composer.fill('/re');
  await expect(page.getByRole('option')).toHaveText([/restore/, /redo/, /retry/, /rename/]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Title')).toBeFocused();
  await compose('京都');
  await page.keyboard.press('Enter');
  await expect(screen.link('京都')).toBeVisible();
  expect(sim.of('turn')).toHaveLength(3);

  await screen.send('/new a thought');
  await expect(screen.transcript).toBeHidden();
  await expect(screen.composer, 'text that a command has no use for is kept').toHaveValue('a thought');
});
