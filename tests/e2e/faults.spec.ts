import { fillDisk } from '../engine/disk.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('G2: on a full disk the reply and the draft stay, shown as unsaved, until there is room', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const { send, transcript, composer, toasts } = screenOf(page);
  const held = sim.hold('turn', { at: 'mid-stream', reply: { text: 'The start, the middle and then the very end.' } });
  await send('Tell me');
  const reply = transcript.getByRole('article', { name: 'Assistant' });
  await expect(reply).toContainText('The start');
  const makeRoom = fillDisk(pleat.dataFolder);
  held.release();
  await expect(reply).toContainText(/the very end.*Not saved/s);
  await expect(reply.getByRole('button', { name: 'Copy' })).toBeEnabled();
  const warning = toasts.getByText(/^Your draft is not saved yet.*disk is full/);
  await composer.fill('And then?');
  await expect(warning).toBeVisible();
  await composer.press('Enter');
  await expect(toasts.getByText(/^Pleat could not save, because the disk is full/)).toBeVisible();
  await expect(warning).toBeVisible();
  await expect(composer).toHaveValue('And then?');

  makeRoom();
  await expect(reply).not.toContainText('Not saved');
  await expect(toasts).not.toContainText('not saved');
  await page.reload();
  await expect(reply).toContainText('the very end');
  await expect(composer).toHaveValue('And then?');
});
