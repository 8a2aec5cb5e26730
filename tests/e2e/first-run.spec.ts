import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('Continue with ChatGPT leads to a first reply, and a second account is chosen per conversation', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  const signIn = async () => {
    await screen.button('Continue with ChatGPT').click();
    await fetch(await pleat.nextOpenedUrl());
  };
  await expect(page.getByRole('button', { name: /ChatGPT|Sign in|device code/ })).toHaveText(['Continue with ChatGPT']);
  sim.issuer.withholdPlanScope();
  await signIn();
  await expect(page.getByRole('alert')).toContainText('not allowed to use your ChatGPT plan');
  await screen.button('Back').click();
  await signIn();
  await screen.say('Hello');

  sim.issuer.user = { email: 'grace@example.com', accountId: 'account-grace', plan: 'pro' };
  await screen.openSettings('Accounts');
  await screen.button('Add account').click();
  await signIn();
  await expect(screen.dialog.getByRole('listitem')).toHaveText([/ada@.*Default.*plus/, /grace@.*pro/]);
  await screen.closeDialog();

  await page.getByRole('button', { name: /^New (chat|conversation)/ }).click();
  await page.getByRole('button', { name: /^Model:/ }).click();
  await page.getByRole('combobox', { name: 'Account' }).selectOption({ label: 'grace@example.com · ChatGPT' });
  await screen.closeDialog();
  await screen.say('Second');
  await screen.link('Hello').click();
  await expect(screen.transcript).toContainText('You said: Hello');
  // Long enough to go as zstd, through the host's own fetch.
  sim.script('turn', { text: 'Noted.' });
  await screen.say('A long paste. '.repeat(20_000), 'Noted.');
  expect(sim.of('turn').map(({ organization }) => organization.slice('account-'.length))).toEqual([
    'ada',
    'grace',
    'ada',
  ]);
  expect(sim.of('turn').at(-1)?.headers['content-encoding']).toBe('zstd');
});

test('the Codex login by device code leads to a first reply and a native compaction', async ({ pleat, sim }) => {
  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  await page.getByText('Other ways').click();
  await expect(page.getByText('OpenAI does not document this login for other apps')).toBeVisible();
  await expect(page.getByText('npm run demo')).toBeVisible();

  await screen.button('Use a device code').click();
  sim.issuer.approveDevice(await page.getByLabel('Device code').innerText());
  await screen.say('Hello');
  await screen.button('Compact').click();
  await expect(screen.transcript).toContainText('2 messages compacted');
  expect(sim.of('v2').map(({ credential }) => credential)).toEqual(['codex']);

  await screen.openSettings('Compaction');
  await page.getByRole('switch', { name: 'Use ChatGPT for compaction' }).click();
  await screen.closeDialog();
  await screen.say('More');
  await screen.button('Compact').click();
  await expect(screen.toasts).toContainText('there is no API key');
});

test('the Codex login by browser can be cancelled or declined, and then leads to a first reply', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start({ account: 'none' });
  const screen = screenOf(page);
  const begin = async () => {
    await page.getByText('Other ways').click();
    await screen.button('Sign in with a browser').click();
    return pleat.nextOpenedUrl();
  };

  const abandoned = await begin();
  await expect(page.getByRole('link', { name: 'open the sign-in page' })).toHaveAttribute('href', abandoned);
  await screen.button('Cancel').click();

  sim.issuer.denyNext();
  await fetch(await begin());
  await expect(page.getByRole('alert')).toContainText('declined');
  await screen.button('Back').click();

  await fetch(await begin());
  await screen.say('Hello');
  expect(sim.of('turn').map(({ credential }) => credential)).toEqual(['codex']);
});

test('A12: with no keychain the app says so, asks for the key again, and stays readable without an account', async ({
  pleat,
  sim,
}) => {
  const first = screenOf(await pleat.start({ account: 'none', env: { PLEAT_KEYCHAIN: 'off' } }));
  await expect(first.page.getByRole('note')).toContainText('No keychain');
  await first.addKey(sim.apiKey);
  await first.say('Hello');

  const page = await pleat.restart();
  const screen = screenOf(page);
  await screen.link('Hello').click();
  await screen.button('Open accounts').click();
  await screen.button('Replace key').click();
  await page.getByLabel('New API key').fill(sim.apiKey);
  await screen.button('Save key').click();
  await expect(screen.dialog.getByRole('listitem')).toHaveText(/^(?!.*signed out).*Default/);
  await screen.closeDialog();
  await screen.say('Back again');

  await screen.openSettings('Accounts');
  await screen.button('Remove').click();
  await expect(screen.dialog).toContainText('Its conversations stay readable');
  await screen.button('Remove').click();
  await expect(screen.button('Continue')).toBeVisible();
  await screen.closeDialog();
  await expect(screen.button('Add an account')).toBeVisible();
  await expect(screen.transcript).toContainText('You said: Back again');
});
