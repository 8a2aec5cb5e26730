import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a message queues behind a reply that goes on off screen, and the end is announced', async ({ pleat, sim }) => {
  const screen = screenOf(await pleat.start());
  const queue = screen.page.getByRole('list', { name: 'Queued messages' });
  const gate = sim.hold('turn', { at: 'mid-stream' });
  await screen.send('First');
  await gate.reached;
  await expect(screen.button('Stop')).toBeVisible();
  await screen.send('Second');
  await expect(queue).toContainText('Second');
  await expect(screen.button('Queue')).toBeHidden();
  await screen.composer.fill('Third');
  await expect(screen.button('Send')).toBeHidden();
  await screen.button('Queue').click();
  await expect(queue).toContainText('Third');
  await expect(screen.composer).toBeFocused();
  await queue.getByRole('button', { name: 'Take back to edit' }).last().click();
  await expect(screen.composer).toHaveValue('Third');

  await screen.button('New conversation').click();
  gate.release();
  await expect(screen.toasts).toContainText('The reply is ready in “First”');
  await screen.button('Open').click();
  await expect(screen.transcript).toContainText(/You said: First.*You said: Second/s);
  await expect(queue).toBeHidden();
  await expect(screen.composer).toHaveValue('Third');
});

test('E4: quote, fork, and delete a compacted turn after a warning, with undo', async ({ pleat }) => {
  const screen = screenOf(await pleat.start());
  const { page, transcript } = screen;
  const choose = async (text: string, item: string) => {
    const row = transcript.getByRole('article', { name: 'Assistant' }).filter({ hasText: text });
    await row.hover();
    await row.getByRole('button', { name: 'More actions' }).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  for (const text of ['Apples', 'Pears']) await screen.say(text);
  await transcript.getByText('You said: Pears').click({ clickCount: 3 });
  await screen.button('Quote').click();
  await expect(screen.composer).toHaveValue('> You said: Pears\n\n');
  await expect(screen.composer).toBeFocused();

  await pleat.command('compact');
  await expect(transcript).toContainText('4 messages compacted');
  await choose('Apples', 'Delete this turn');
  await expect(screen.dialog).toContainText('1 checkpoint');
  await screen.button('Delete').click();
  await expect(transcript).not.toContainText(/Apples|compacted/);
  await expect(screen.toasts).not.toContainText('Compacted');
  await screen.button('Undo').click();
  await expect(transcript).toContainText(/Apples.*4 messages compacted/s);

  await choose('Apples', 'Fork from here');
  await expect(screen.link('Apples (fork)')).toHaveAttribute('aria-current', /.+/);
  await expect(transcript).toContainText('You said: Apples');
  await expect(transcript).not.toContainText('Pears');

  // A deleted version leaves the way to the others, and nothing to retry.
  await screen.composer.fill('');
  await screen.composer.press('ArrowUp');
  await transcript.getByRole('textbox').fill('Plums');
  await page.keyboard.press('Enter');
  await expect(transcript).toContainText('You said: Plums');
  await expect(screen.button('Send')).toBeVisible();
  await choose('Plums', 'Delete this turn');
  await expect(transcript).toContainText(/Deleted.*2 \/ 2/s);
  await expect(screen.button('Retry')).toBeHidden();
});
