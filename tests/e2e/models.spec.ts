import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a price and options chosen by the user show in the cost of a reply, a conversation and the next turn', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  await screen.openSettings('Models');
  await page.getByLabel('Output price of GPT-6.2 Sol').fill('100');
  await page.getByLabel('Window of GPT-6 Luna').fill('20000');
  await screen.button('Refresh').click();
  await expect(screen.dialog).toContainText('The list is up to date.');
  await screen.closeDialog();
  expect(JSON.parse(readFileSync(join(pleat.dataFolder, 'settings.json'), 'utf8')).models).toEqual({
    'gpt-6.2-sol': { price: { output: 100 } },
    'gpt-6-luna': { window: 20_000 },
  });

  await page.getByRole('button', { name: /^Model: / }).click();
  await screen.button('Brief').click();
  await screen.button('Priority').click();
  await screen.closeDialog();
  sim.script('turn', { usage: { input_tokens: 50_000, output_tokens: 1000 } });
  await screen.say('Apples');
  expect(sim.of('turn')[0]!.body).toMatchObject({ text: { verbosity: 'low' }, service_tier: 'priority' });
  await screen.button('Usage of this reply: $0.40').hover();
  await expect(page.getByRole('tooltip')).toHaveText(/gpt-6.2-sol.*Input 50,000.*Cached.*Output 1,000.*Cost \$0\.40/);
  await expect(screen.button('Usage in all: $0.40')).toBeVisible();

  await screen.button('Model: GPT-6.2 Sol · Priority').click();
  await expect(page.getByRole('button', { name: /^GPT-6.2 Sol/ })).toContainText('cached $0.015');
  await expect(page.getByRole('button', { name: /^GPT-6 Luna/ })).toContainText('Compacts first');
});

test('a preset fills in a local server’s address, and a plan shows tokens and its limits', async ({ pleat }) => {
  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  const key = page.getByLabel('API key', { exact: true });
  await key.fill('sk-for-another-server');
  await screen.button('Ollama').click();
  await expect(key).toHaveValue('');
  await expect(page.getByLabel('Base URL')).toHaveValue('http://127.0.0.1:11434/v1');

  await page.getByText('Other ways').click();
  await screen.button('Sign in with a browser').click();
  await fetch(await pleat.nextOpenedUrl());
  await screen.say('Apples');
  await expect(page.getByRole('button', { name: /^Usage of this reply: \d+ tokens$/ })).toBeVisible();
  await page.getByRole('button', { name: /^Model: / }).click();
  await expect(screen.dialog).toContainText(/5-hour limit12% used · resets .*7-day limit47% used/);
  await expect(screen.dialog).not.toContainText('$');
  await screen.closeDialog();
  await screen.openSettings('Accounts');
  await expect(screen.dialog.getByRole('meter', { name: '7-day limit' })).toBeVisible();
});
