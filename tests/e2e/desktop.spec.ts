import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ELECTRON_FLAGS, findElectron } from '../../src/main/hosts/cli/electron-binary.ts';
import { COMMANDS } from '../../src/shared/commands.ts';
import { type Pleat, expect, test } from './fixtures.ts';
import { ROOT, end } from './hosts/host.ts';
import { screenOf } from './screen.ts';

const boundsOf = (pleat: Pleat) =>
  pleat.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());

test('the page is sandboxed, and can neither run, load nor navigate to anything foreign', async ({ pleat, sim }) => {
  const page = await pleat.start();
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeVisible();
  const preferences = await pleat.app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  expect(await pleat.app.evaluate(({ session }) => session.defaultSession.getSpellCheckerLanguages())).toEqual([]);

  const attempts = await page.evaluate(async (origin) => {
    const script = Object.assign(document.createElement('script'), { textContent: 'window.hasRun = true' });
    document.head.append(script);
    const image = Object.assign(new Image(), { src: `${origin}/picture.png` });
    const outcome = (attempt: Promise<unknown>) =>
      attempt.then(
        () => 'allowed',
        () => 'refused',
      );
    return {
      globals: ['require', 'process', 'ipcRenderer', 'hasRun'].filter((name) => name in window),
      image: await outcome(image.decode()),
      fetch: await outcome(fetch(origin, { mode: 'no-cors' })),
      clipboard: await outcome(navigator.clipboard.readText()),
      location: await outcome(
        new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(resolve, reject)),
      ),
      notifications: await Notification.requestPermission(),
      outsideBundle: await Promise.all(
        ['/../main/cli.js', '/..%2Fmain%2Fcli.js'].map(async (path) => (await fetch(path)).status),
      ),
    };
  }, sim.origin);
  expect(attempts).toEqual({
    globals: [],
    image: 'refused',
    fetch: 'refused',
    clipboard: 'refused',
    location: 'refused',
    notifications: 'granted',
    outsideBundle: [404, 404],
  });
  expect(pleat.pageErrors.splice(0).join()).toMatch(/script-src.*img-src.*connect-src/s);

  await page.evaluate(
    ({ origin, file }) => {
      for (const url of [file, 'unknown-app://run', `${origin}/opened`, 'mailto:someone@example.test'])
        window.open(url);
      location.href = `${origin}/navigated`;
    },
    { origin: sim.origin, file: `file://${pleat.dataFolder}` },
  );
  await expect
    .poll(() => pleat.openedUrls)
    .toEqual([`${sim.origin}/opened`, 'mailto:someone@example.test', `${sim.origin}/navigated`]);
  expect(pleat.app.windows().map((window) => window.url().split('#')[0])).toEqual(['pleat://app/']);
});

test('the native menu lists every command and follows the page', async ({ pleat }) => {
  const page = await pleat.start();
  const item = (id: string) =>
    pleat.app.evaluate(({ Menu }, wanted) => {
      const { label, accelerator, enabled, checked } = Menu.getApplicationMenu().getMenuItemById(wanted);
      return { label, shortcut: accelerator ?? undefined, enabled, checked };
    }, id);
  for (const [id, { label, shortcut }] of Object.entries(COMMANDS).filter(([, { menu }]) => menu))
    expect(await item(id)).toMatchObject({ label, shortcut });
  await expect.poll(() => item('compact')).toMatchObject({ enabled: false });

  await page.getByRole('textbox', { name: 'Message' }).fill('Hello');
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('You said: Hello');
  await expect.poll(() => item('compact')).toMatchObject({ enabled: true });
  const { checked } = await item('toggle-transcript');
  await pleat.command('toggle-transcript');
  await expect.poll(() => item('toggle-transcript')).toMatchObject({ checked: !checked });

  const second = await pleat.newWindow();
  await expect(second.getByRole('link', { name: 'Hello' })).toBeVisible();
});

test('right-click menus fit what was clicked, and the theme and zoom reach the window and last', async ({ pleat }) => {
  const { page, composer, transcript, say } = screenOf(await pleat.start());
  await say('Hello [there](https://example.test/a)', 'You said: Hello');
  // A real popup would wait for a person.
  await pleat.app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      globalThis.shown = this;
    };
  });
  const shown = () => pleat.app.evaluate(() => globalThis.shown?.items.map(({ label }) => label).filter(Boolean));
  const choose = (label: string) =>
    pleat.app.evaluate((_, wanted) => globalThis.shown.items.find((item) => item.label === wanted).click(), label);

  await composer.click({ button: 'right' });
  await expect.poll(shown).toEqual(['Cut', 'Copy', 'Paste', 'Select all']);
  const link = transcript.getByRole('link', { name: 'there' }).last();
  await link.selectText();
  await link.click({ button: 'right' });
  await expect.poll(shown).toEqual(['Copy link', 'Copy', 'Quote in your message']);
  await choose('Copy link');
  await expect.poll(() => pleat.app.evaluate(({ clipboard }) => clipboard.readText())).toBe('https://example.test/a');
  await choose('Quote in your message');
  await expect(composer).toHaveValue('> there\n\n');

  const look = () =>
    pleat.app.evaluate(({ BrowserWindow, nativeTheme }) => {
      const [window] = BrowserWindow.getAllWindows();
      return [
        nativeTheme.themeSource,
        window.getBackgroundColor(),
        Math.round(window.webContents.getZoomFactor() * 100),
      ];
    });
  for (const id of ['theme-dark', 'zoom-in', 'zoom-in', 'zoom-in', 'zoom-out'] as const) await pleat.command(id, page);
  await expect.poll(look).toEqual(['dark', '#161618', 125]);
  await pleat.restart();
  expect(await look()).toEqual(['dark', '#161618', 125]);
  await pleat.command('zoom-reset');
  await expect.poll(look).toEqual(['dark', '#161618', 100]);
});

test('the window comes back where it was, and never off the screen', async ({ pleat }) => {
  await pleat.start();
  const bounds = { x: 40, y: 60, width: 620, height: 410 };
  await pleat.app.evaluate(({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted), bounds);
  await expect.poll(() => boundsOf(pleat)).toEqual(bounds);
  await pleat.restart();
  expect(await boundsOf(pleat)).toEqual(bounds);

  const lost = JSON.stringify({ bounds: { ...bounds, x: 90_000 } });
  await pleat.restart({ seed: (folder) => writeFileSync(join(folder, 'desktop/window.json'), lost) });
  const area = await pleat.app.evaluate(({ screen }) => screen.getDisplayNearestPoint({ x: 90_000, y: 0 }).workArea);
  expect((await boundsOf(pleat)).x).toBe(area.x + area.width - bounds.width);
});

test('a second launch hands over to the first, and the web host is told that the folder is in use', async ({
  pleat,
}) => {
  const page = await pleat.start();
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeVisible();
  await pleat.app.evaluate(({ app }) => void app.once('second-instance', () => (globalThis.wasCalled = true)));
  const second = spawn(findElectron(), [...ELECTRON_FLAGS, ROOT], { env: pleat.env, stdio: 'ignore' });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect.poll(() => pleat.app.evaluate(() => globalThis.wasCalled)).toBe(true);
  expect(await pleat.cli('web')).toMatchObject({ code: 1, stderr: expect.stringContaining('Another Pleat is using') });
});

test('a damaged database stops the app with its reason, and is left as it was', async ({ pleat }) => {
  const path = join(pleat.dataFolder, 'pleat.db');
  writeFileSync(path, 'This is not a database.');
  const app = spawn(findElectron(), [...ELECTRON_FLAGS, ROOT], { env: pleat.env });
  let said = '';
  app.stderr.on('data', (text) => (said += text));
  await expect
    .poll(() => said)
    .toContain('Pleat cannot open its data')
    .finally(() => end(app, 'SIGKILL'));
  expect(readFileSync(path, 'utf8')).toBe('This is not a database.');
});
