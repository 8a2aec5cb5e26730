import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve, startProxy } from '../engine/loopback.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

// `dictionary.bdic` knows "a", "cloth" and "fold". Qt's qwebengine_convert_dict made it from a Hunspell word list.
const DICTIONARY = readFileSync(join(import.meta.dirname, 'dictionary.bdic'));

test('a dictionary is downloaded only when allowed, and then corrects a word', async ({ pleat }) => {
  test.skip(process.platform !== 'linux', 'Other systems have checkers of their own');
  const asked: string[] = [];
  const source = await serve(({ url }, response) => (asked.push(url), response.end(DICTIONARY)));
  // It passes nothing on.
  const proxy = await startProxy({});
  try {
    const env = { LANGUAGE: 'en_US', https_proxy: proxy.origin, http_proxy: proxy.origin };
    const { composer, dialog, openSettings, closeDialog } = screenOf(await pleat.start({ env }));
    await pleat.app.evaluate(({ session: { defaultSession }, Menu }, origin) => {
      const setUrl = defaultSession.setSpellCheckerDictionaryDownloadURL.bind(defaultSession);
      defaultSession.setSpellCheckerDictionaryDownloadURL = (url) => setUrl(url.replace(/^https:\/\/[^/]+/, origin));
      Menu.prototype.popup = function () {
        globalThis.menu = this;
      };
    }, source.origin);
    await openSettings('General');
    await dialog.getByRole('switch', { name: 'Download dictionaries' }).click();
    await closeDialog();

    await expect(async () => {
      await composer.clear();
      await composer.pressSequentially('clotth a ');
      const { paddingLeft, paddingTop } = await composer.evaluate((input) => ({ ...getComputedStyle(input) }));
      const position = { x: Number.parseInt(paddingLeft) + 15, y: Number.parseInt(paddingTop) + 10 };
      await composer.click({ button: 'right', position });
      const labels = await pleat.app.evaluate(() => globalThis.menu.items.map(({ label }) => label));
      expect(labels.slice(0, 3)).toEqual(['cloth', '', 'Add to dictionary']);
    }).toPass();
    await pleat.app.evaluate(() => globalThis.menu.items[0].click());
    await expect(composer).toHaveValue('cloth a ');
    expect(asked).toEqual([expect.stringMatching(/^\/edgedl\/chrome\/dict\/en-us-[\d-]+\.bdic$/)]);
    expect(proxy.seen).toEqual([]);
  } finally {
    for (const server of [source, proxy]) server.close();
  }
});
