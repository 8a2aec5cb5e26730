import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { settingsSchema } from '../../src/shared/settings.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

/** Where each key of settings.json is set: the section, then the control's name. */
const CONTROLS = {
  General: {
    instructions: 'Instructions',
    sendKey: 'Send with',
    spellCheck: 'Check spelling',
    downloadDictionaries: 'Download dictionaries',
    notifications: 'Tell me when a reply ends out of sight',
  },
  Appearance: { theme: 'Theme', zoom: 'Zoom' },
  Models: {
    model: 'Default model',
    contextWindow: 'Context window',
    temperature: 'Temperature',
    effort: 'Effort',
    verbosity: 'Verbosity',
    serviceTier: 'Service tier',
    models: 'Add a model by id',
  },
  Compaction: {
    'compaction.auto': 'Compact automatically',
    'compaction.ahead': 'Prepare ahead of need',
    'compaction.strategy': 'Strategy',
    'compaction.model': 'Compaction model',
    'compaction.useChatGPT': 'Use ChatGPT for compaction',
  },
};

function keysOf(schema: z.ZodObject, prefix = ''): string[] {
  return Object.entries(schema.shape).flatMap(([key, field]) => {
    const inner = field.unwrap();
    return inner instanceof z.ZodObject ? keysOf(inner, `${prefix}${key}.`) : prefix + key;
  });
}

test('the palette reaches commands, conversations and a control for every setting', async ({ pleat }) => {
  const { page, dialog, composer, transcript, say, closeDialog } = screenOf(await pleat.start());
  async function pick(typed: string) {
    await pleat.command('palette');
    await page.getByRole('combobox', { name: 'Command or conversation' }).fill(typed);
    await page.keyboard.press('Enter');
  }
  await say('Sourdough starter');
  await pick('new conv');
  await expect(transcript).toBeHidden();
  await pick('sourdgh');
  await expect(transcript).toContainText('Sourdough starter');
  await expect(composer).toBeFocused();

  await pick('dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(22, 22, 24)');
  await pick('context panel');
  await page.getByRole('tab', { name: 'History' }).click();
  await page.reload();
  await expect(page.getByRole('tab', { name: 'History', selected: true })).toBeVisible();
  if (pleat.host === 'web') expect(await (await fetch(page.url())).text()).toContain('<html data-theme="dark"');

  await pick('settings appear');
  await expect(dialog.getByRole('radio', { name: 'Dark' })).toBeChecked();
  expect(Object.values(CONTROLS).flatMap(Object.keys).sort()).toEqual(keysOf(settingsSchema).sort());
  for (const [section, controls] of Object.entries(CONTROLS)) {
    await dialog.getByRole('tab', { name: section }).click();
    for (const [key, name] of Object.entries(controls)) {
      // Browsers and macOS bring their own dictionaries.
      if (key === 'downloadDictionaries' && (pleat.host === 'web' || process.platform === 'darwin')) continue;
      const panel = dialog.getByRole('tabpanel', { name: section });
      await expect(panel.getByLabel(name, { exact: true }).or(panel.getByRole('switch', { name }))).toBeVisible();
    }
  }
  await dialog.getByRole('tab', { name: 'Models' }).click();
  await dialog.getByLabel('Temperature').fill('3');
  await expect(dialog).toContainText('Not saved.');
  await dialog.getByLabel('Temperature').fill('0.7');
  await closeDialog();
  const saved = () => JSON.parse(readFileSync(join(pleat.dataFolder, 'settings.json'), 'utf8'));
  await expect.poll(saved).toEqual({ theme: 'dark', temperature: 0.7 });

  await pleat.command('shortcuts');
  await expect(dialog).toContainText(
    pleat.host === 'web' ? /New conversation(CtrlAlt|⌥⌘)N/ : /New conversation(Ctrl|⌘)N/,
  );
  await closeDialog();
  await (pleat.host === 'web' ? page.keyboard.press('ControlOrMeta+Alt+n') : pleat.command('new-conversation'));
  await expect(transcript).toBeHidden();
});

test('being offline, a missing conversation, lost code and a fault each say so, and keep the draft', async ({
  pleat,
}) => {
  const { page, button, composer, toasts, transcript, say } = screenOf(await pleat.start());
  await page.evaluate("location.hash = '#/c/gone'");
  await expect(toasts).toContainText('That conversation is no longer here');
  await say('Hello');
  await composer.fill('Half a thought');

  const setOnline = (value: boolean) =>
    page.evaluate((isOnline) => {
      Object.defineProperty(navigator, 'onLine', { value: isOnline, configurable: true });
      dispatchEvent(new Event(isOnline ? 'online' : 'offline'));
    }, value);
  await setOnline(false);
  await expect(page.getByText('Offline.')).toBeVisible();
  await expect(button('Send')).toBeEnabled();
  await setOnline(true);
  await expect(page.getByText('Offline.')).toBeHidden();

  // Playwright's routes do not see the desktop's own scheme.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.setBlockedURLs', { urls: ['*/SearchDialog-*.js'] });
  await pleat.command('search');
  await expect(page.getByText('Part of Pleat did not load.')).toBeVisible();
  await button('Reload').click();
  await expect(page.getByText('Part of Pleat did not load.')).toBeHidden();
  await expect(composer).toHaveValue('Half a thought');

  // The transcript watches its own size as soon as it is drawn.
  await pleat.command('new-conversation');
  await expect(transcript).toBeHidden();
  await page.evaluate(() => {
    const { observe } = ResizeObserver.prototype;
    window.mend = () => (ResizeObserver.prototype.observe = observe);
    ResizeObserver.prototype.observe = function (target, options) {
      if (target.closest('.stage')) throw new Error('A planted fault');
      observe.call(this, target, options);
    };
    history.back();
  });
  await expect(page.getByRole('alert')).toContainText('This conversation could not be shown');
  await page.evaluate('void mend()');
  await button('Try again').click();
  await expect(transcript).toContainText('You said: Hello');
  await expect(composer).toHaveValue('Half a thought');
});
