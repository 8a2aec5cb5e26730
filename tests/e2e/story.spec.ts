import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('ORCMP-010 A4 A9: add a key, talk, cancel a compaction, compact, toggle, quit, and read it all offline', async ({
  pleat,
  sim,
}) => {
  const screen = screenOf(await pleat.start({ account: 'none' }));
  await screen.addKey(sim.apiKey, sim.apiUrl);
  await expect(screen.composer).toBeFocused();
  await screen.say('Remember: my locker is 4711.');
  sim.script('turn', { text: `${'A long answer about wool. '.repeat(300)}The end.` });
  await screen.say('Tell me about wool', 'The end.');

  const held = sim.hold('v1');
  await pleat.command('compact');
  const cancelled = await held.reached;
  await screen.button('Cancel compaction').click();
  await expect(screen.toasts).toContainText('Compaction cancelled');
  expect(await cancelled.closed).toBe('aborted');
  held.release();
  await expect(screen.transcript).not.toContainText('messages compacted');

  await pleat.command('compact');
  await expect(screen.toasts).toContainText(/Compacted.*[\d.]+k → \d+ tokens/);
  await expect(screen.transcript).toContainText('4 messages compacted');
  await screen.say('What is my locker?', 'Your locker is 4711.');
  expect(JSON.stringify(sim.of('turn').at(-1)!.body)).not.toContain('The end.');

  await pleat.command('toggle-transcript');
  await expect(screen.showCompacted).not.toBeChecked();
  await expect(screen.transcript).not.toContainText('The end.');
  await screen.composer.fill('A thought for later');
  await pleat.quit();
  await sim.close();

  const offline = screenOf(await pleat.restart());
  await offline.link('Remember: my locker is 4711').click();
  await expect(offline.transcript).toContainText('4 messages compacted');
  await expect(offline.composer).toHaveValue('A thought for later');
  await offline.showCompacted.click();
  await expect(offline.transcript).toContainText('The end.');
  await expect(offline.transcript).toContainText('You said: Remember: my locker is 4711.');
  await expect(offline.transcript).toContainText('Your locker is 4711.');
  expect(sim.malformed).toEqual([]);
});
