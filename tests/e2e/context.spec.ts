import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('D3, D4, D5: pins are listed and inspected, and outlast a previewed fresh start', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const panel = page.getByRole('complementary', { name: 'Context panel' });
  const question = screen.transcript.getByRole('article', { name: 'You' }).first();
  await pleat.setViewport(1280, 800);
  await screen.say('The gate code is 4417');
  await screen.say('Pears');
  await question.getByRole('button', { name: 'Pin', exact: true }).click();
  await expect(question).toContainText('Pinned');
  await screen.send('/pin Use metric units');
  await expect(screen.toasts).toContainText('Note pinned');

  await screen.send('/pin');
  await expect(panel.getByRole('listitem')).toHaveText([/You\d+ tokens.*4417/, /Note\d+ tokens.*metric/]);
  await screen.button('Edit the note').click();
  await panel.getByRole('textbox', { name: 'Note' }).fill('Use cubits');
  await screen.button('Save the note').click();
  await expect(panel.getByRole('listitem').last()).toContainText('Use cubits');

  await screen.button('Compact').click();
  await panel.getByRole('tab', { name: 'History' }).click();
  await expect(panel).toContainText(/Whole context \d+ → \d+ tokens/);
  await panel.getByRole('tab', { name: 'Inspector' }).click();
  await panel.getByRole('button', { name: /^Encrypted checkpoint/ }).click();
  await expect(panel).toContainText(/unreadable\. Stands for messages 1 to 4 · \d+/);
  await screen.composer.fill('And <b>plums</b>?');
  await panel.getByRole('button', { name: /^Your draft/ }).click();
  await expect(panel).toContainText('And <b>plums</b>?');
  await page.evaluate(() => void (navigator.clipboard.writeText = async (text) => void (window.copied = text)));
  await screen.button('Copy as JSON').click();
  await expect(screen.toasts).toContainText('copied');
  await pleat.setViewport(800, 600);
  await screen.button('Send').click();
  await expect(screen.transcript).toContainText('You said: And');
  expect(JSON.parse(await page.evaluate(() => window.copied))).toEqual(sim.of('turn').at(-1).body);

  await expect(screen.button('Send')).toBeVisible();
  await screen.send('/fresh');
  await expect(screen.dialog).toContainText(/Instructions.*Pins.*4417.*cubits/s);
  await expect(screen.dialog).not.toContainText(/Live turns|checkpoint/);
  await screen.button('Start fresh').click();
  await expect(screen.transcript).toContainText('6 messages set aside');
  await screen.say('Limes');
  expect(JSON.stringify(sim.of('turn').at(-1).body.input)).toMatch(/^(?!.*Pears).*4417.*cubits/);

  await screen.showCompacted.click();
  await expect(screen.transcript).not.toContainText('4417');
  await panel.getByRole('tab', { name: 'Pins' }).click();
  await screen.button('Go to the message').click();
  await expect(question.getByText('4417')).toBeInViewport();
  await panel.getByRole('button', { name: 'Unpin' }).first().click();
  await expect(question).not.toContainText('Pinned');
});

test('D2, D3: the range is marked, and its summary is read, edited, undone and redone', async ({ pleat, sim }) => {
  let screen = screenOf(await pleat.start({ settings: { compaction: { strategy: 'summary' } } }));
  const marked = (how: string) => screen.transcript.locator(`.entry-user[data-folding=${how}]`);
  const lastInput = () => JSON.stringify(sim.of('turn').at(-1).body.input);
  await screen.say('Apples');
  await screen.say('Pears');
  await screen.button('Compact').hover();
  await expect(marked('preview')).toHaveText([/Apples/, /Pears/]);
  await screen.composer.hover();
  await expect(marked('preview')).toHaveCount(0);
  await screen.button('Compact up to here').first().focus();
  await expect(marked('preview')).toHaveText([/Apples/]);

  sim.script('summary', { text: ' ' }, { text: 'They like apples.' });
  await screen.page.keyboard.press('Enter');
  await expect(screen.toasts).toContainText('Compaction failed');
  const held = sim.hold('summary');
  await screen.button('Try again').click();
  await expect(marked('running')).toHaveText([/Apples/]);
  held.release();

  await expect(screen.toasts.getByRole('button', { name: 'Undo', exact: true })).toBeVisible();
  await screen.button('Read the summary').click();
  await expect(screen.dialog).toContainText(/Went in.*messages 1 to 2.*Kept.*Cut.*They like apples/s);
  await screen.button('Edit the summary').click();
  await screen.dialog.getByRole('textbox').fill('They like quinces.');
  await screen.button('Save the summary').click();
  await expect(screen.transcript.getByRole('note')).toHaveText([/Summary, edited/]);
  await screen.say('Figs');
  expect(lastInput()).toContain('quinces');

  screen = screenOf(await pleat.restart());
  await screen.link('Apples').click();
  await screen.button('Undo edit').click();
  await screen.button('Undo compaction').click();
  await expect(screen.transcript.getByRole('note')).toHaveText([/Undone/]);
  await screen.say('Dates');
  expect(lastInput()).toContain('You said: Apples');
  await screen.button('Redo').click();
  await expect(screen.button('Undo compaction')).toBeVisible();
  expect(sim.of('summary')).toHaveLength(2);
});
