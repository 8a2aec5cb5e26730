import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a wrong key and an empty conversation get words that say what to do', async ({ pleat, sim }) => {
  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  await screen.addKey('sk-wrong', sim.apiUrl);
  await expect(page.getByRole('alert')).toContainText('Check it and paste it again');
  await expect(page.getByLabel('Base URL')).toHaveValue(sim.apiUrl);
  await screen.addKey(sim.apiKey, sim.apiUrl);

  await screen.send('  ');
  await expect(screen.button('Send')).toBeDisabled();
  await screen.send('/compact');
  await expect(screen.toasts).toContainText('Send a message first');
  expect(sim.requests).toEqual([]);
});

test('a 429, a cut stream, an early send and no network lose nothing typed or received', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  sim.always('turn', { error: { status: 429, headers: { 'retry-after-ms': '1' } } });
  await screen.send('Too fast');
  await expect(page.getByRole('alert')).toContainText('Wait a little, then try again');
  sim.always('turn', undefined);
  await page.getByRole('alert').getByRole('button', { name: 'Retry' }).click();
  await expect(screen.transcript).toContainText('You said: Too fast');
  await expect(screen.button('Send')).toBeVisible();

  sim.script('turn', { text: 'Half an answer', cut: 'close' });
  const held = sim.hold('turn');
  await screen.send('Go on');
  await held.reached;
  await screen.send('Not yet');
  await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('Not yet');
  held.release();
  await expect(page.getByText('The connection was cut')).toBeVisible();

  await sim.close();
  await screen.button('Resume the queue').click();
  await expect(page.getByText('Check that the server is running')).toBeVisible();
  await page.reload();
  await expect(screen.transcript).toContainText(/Go on.*Half an answer.*Not yet/s);
  await expect(screen.composer).toHaveValue('');
});

test('a malformed settings.json is named, left as it is, and used once it is mended', async ({ pleat }) => {
  const broken = '{ "model": "gpt-6-luna", ';
  const path = join(pleat.dataFolder, 'settings.json');
  const page = await pleat.start({ settings: broken });
  const screen = screenOf(page);
  const banner = page.getByRole('note').filter({ hasText: 'settings.json' });
  await expect(banner).toContainText(`Correct it or delete it: ${path}`);
  await screen.say('Still works');
  await screen.openSettings('Models');
  await expect(page.getByLabel('Default model')).toBeDisabled();
  await screen.closeDialog();
  expect(readFileSync(path, 'utf8')).toBe(broken);

  writeFileSync(path, '{ "model": "gpt-6-luna" }');
  await screen.say('Mended');
  await expect(banner).toBeHidden();
  await expect(screen.button('Model: GPT-6 Luna')).toBeVisible();
});
