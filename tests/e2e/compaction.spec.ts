import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('ORCMP-009: toasts outlive a switch and a reload, and every window shows the result', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const toastOf = (title: string) => page.getByRole('status', { name: `Compaction of ${title}` });
  const [apples, pears] = [sim.hold('v1'), sim.hold('v1')];

  await screen.say('Apples');
  await screen.send('/compact');
  await apples.reached;
  await screen.button('New conversation').click();
  await screen.say('Pears');
  await screen.button('Compact').click();
  const pearsRequest = await pears.reached;

  await page.reload();
  await expect(toastOf('Apples')).toContainText('Waiting for the model');
  await expect(toastOf('Apples').getByRole('timer')).not.toHaveText('0:00');
  await toastOf('Pears').getByRole('button', { name: 'Cancel compaction' }).click();
  expect(await pearsRequest.closed).toBe('aborted');

  const second = screenOf(await pleat.newWindow());
  await expect(second.transcript, 'the last conversation is reopened').toContainText('You said: Pears');
  await second.link('Apples').click();
  await expect(second.transcript).toContainText('You said: Apples');
  apples.release();
  await expect(second.transcript).toContainText('2 messages compacted');
  await expect(toastOf('Apples')).toContainText(/Compacted.*\d+ → \d+ tokens/);
  await expect(screen.transcript).not.toContainText('messages compacted');
});

test('ORCMP-011: a message during compaction fails it visibly, and Apply anyway pays for nothing more', async ({
  pleat,
  sim,
}) => {
  const screen = screenOf(await pleat.start());
  await screen.say('Before');
  const held = sim.hold('v1');
  await screen.button('Compact').click();
  await held.reached;
  await screen.say('Meanwhile');
  held.release();

  await expect(screen.toasts.getByRole('alert')).toContainText('The conversation changed');
  await expect(screen.transcript).not.toContainText('messages compacted');
  await screen.button('Apply anyway').click();
  await expect(screen.transcript).toContainText(/2 messages compacted.*You said: Meanwhile/s);
  await expect(screen.toasts).toContainText('Compacted');
  expect(sim.of('v1')).toHaveLength(1);
});

test('A8: draft and caret survive a compaction that fails, is cancelled or succeeds', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  await screen.say('Hello');
  await screen.composer.fill('[]');
  await screen.composer.press('ArrowLeft');

  for (const outcome of ['Compaction failed', 'Compaction cancelled', 'Compacted']) {
    if (outcome === 'Compaction failed') sim.script('v1', { compactionItems: 0 });
    const held = sim.hold('v1');
    await screen.button('Compact').click();
    await held.reached;
    await page.keyboard.type('<');
    if (outcome === 'Compaction cancelled') await screen.button('Cancel compaction').click();
    else held.release();
    await expect(screen.toasts).toContainText(outcome);
    await page.keyboard.type('>');
  }
  await expect(screen.composer).toHaveValue('[<><><>]');
});

test('ORCMP-012 A9: the transcript switch is kept per conversation and leaves the next request alone', async ({
  pleat,
  sim,
}) => {
  const first = screenOf(await pleat.start());
  await first.say('Old words');
  await first.button('Compact').click();
  await expect(first.transcript).toContainText('2 messages compacted');
  await first.say('New words');
  const whileExpanded = sim.of('turn').at(-1)!.body.input;
  await first.showCompacted.click();
  await expect(first.transcript).not.toContainText('You said: Old words');
  await first.button('New conversation').click();
  await first.say('Elsewhere');
  await expect(first.showCompacted).toBeChecked();

  const screen = screenOf(await pleat.restart());
  await screen.link('Old words').click();
  await expect(screen.transcript).toContainText('You said: New words');
  await expect(screen.showCompacted).not.toBeChecked();
  const asked = sim.next('turn');
  await pleat.command('retry');
  expect((await asked).body.input).toEqual(whileExpanded);
  await screen.showCompacted.click();
  await expect(screen.transcript).toContainText('You said: Old words');
});
