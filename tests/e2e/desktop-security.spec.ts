import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { serve, startProxy } from '../engine/loopback.ts';
import { expect, test } from './fixtures.ts';
import { launchElectron } from './hosts/electron.ts';
import { Pleat } from './hosts/pleat.ts';
import { screenOf } from './screen.ts';

test('G1 a whole run contacts only its endpoint, by a proxy with a password, and no redirect leads elsewhere', async ({
  pleat: { dataFolder: scratch },
  sim,
}) => {
  let strays = 0;
  const elsewhere = await serve((_, response) => response.end(String(++strays)));
  const site = await serve(({ url }, response) => {
    if (url === '/icon') response.end(readFileSync('build/icon.png'));
    else if (url === '/huge') response.end(Buffer.alloc(21_000_000));
    else if (url === '/gone') response.writeHead(404).end('Gone');
    else response.writeHead(307, { location: url === '/moved' ? '/icon' : elsewhere.origin }).end();
  });
  const proxy = await startProxy({ 'simulator.test': new URL(sim.origin).port }, 'me:pl@nted');
  const netLog = join(scratch, 'net.json');
  const flags = [`--log-net-log=${netLog}`];
  const pleat = new Pleat('electron', sim, (launch) => launchElectron(launch, flags));
  try {
    const address = `http://me:pl%40nted@${proxy.host}`;
    // On this desktop, as on macOS and Windows, Chromium itself would not read the variables.
    const env = {
      OPENAI_BASE_URL: 'http://simulator.test/v1',
      http_proxy: address,
      https_proxy: address,
      XDG_CURRENT_DESKTOP: 'KDE',
    };
    const { page, transcript, button, say, send } = screenOf(await pleat.start({ env }));
    const images = ['moved', 'away', 'huge', 'gone'].map((name) => `![${name}](${site.origin}/${name})`);
    await say(`Mispeled ${images.join(' ')}`, 'You said: Mispeled');
    for (const name of ['moved', 'away', 'huge', 'gone']) await button(`${name} Load from ${site.host}`).click();
    await expect(transcript.getByRole('img', { name: 'moved' })).toHaveJSProperty(
      'naturalWidth',
      readFileSync('build/icon.png').readUInt32BE(16),
    );
    await expect(transcript.getByRole('alert')).toContainText([`leads on to ${elsewhere.origin}`, 'over 20 MB', '404']);
    await button('Compact').click();
    await expect(page.getByRole('switch', { name: 'Show compacted messages' })).toBeVisible();

    sim.script('turn', { error: { status: 307, headers: { location: elsewhere.origin } } });
    await say('Redirected');
    expect(sim.of('turn').map(({ status }) => status)).toEqual([200, 307, 200]);
    proxy.close();
    await send('Again');
    await expect(page.getByRole('alert').last()).toContainText(`through the proxy ${proxy.host}, set in http_proxy`);
    const shown = await page.content();

    // A page that is not Pleat's is not obeyed, even with the preload.
    const preload = join(import.meta.dirname, '../../out/preload/index.cjs');
    const isHeard = await pleat.app.evaluate(async ({ BrowserWindow, ipcMain, nativeTheme }, path) => {
      const window = new BrowserWindow({ show: false, webPreferences: { preload: path } });
      const heard = new Promise((resolve) => ipcMain.once('pleat:appearance', resolve));
      await window.loadURL(
        `data:text/html,<script>postMessage({ type: 'pleat:appearance', theme: 'dark' }, '*')</script>`,
      );
      await heard;
      window.destroy();
      return nativeTheme.themeSource === 'dark';
    }, preload);
    expect(isHeard).toBe(false);
    await pleat.quit();

    const { events } = JSON.parse(readFileSync(netLog, 'utf8'));
    const hosts = events.flatMap(({ params }) => /^(?:http|ws)s?:\/\/([^/]+)/.exec(params?.url)?.[1] ?? []);
    expect(new Set(hosts)).toEqual(new Set(['simulator.test', site.host, proxy.host]));
    expect(new Set(proxy.seen.map(({ url }) => url.split('/v1/')[0]))).toEqual(new Set(['http://simulator.test']));
    expect({ strays, errors: pleat.pageErrors }).toEqual({ strays: 0, errors: [] });
    const files = readdirSync(pleat.dataFolder, { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    for (const secret of ['pl@nted', 'pl%40nted', btoa('me:pl@nted')])
      expect([shown, pleat.output, ...stored].filter((text) => text.includes(secret))).toHaveLength(0);
    if (process.platform !== 'win32') expect(statSync(join(pleat.dataFolder, 'desktop')).mode & 0o077).toBe(0);
  } finally {
    await pleat.dispose();
    for (const server of [elsewhere, site, proxy]) server.close();
  }
});

test('G1 a proxy that refuses the password is named, and a server that asks for one never gets it', async ({
  pleat,
}) => {
  const given: unknown[] = [];
  const site = await serve(({ headers }, response) => {
    given.push(headers.authorization, headers['proxy-authorization']);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
  });
  const proxy = await startProxy({}, 'me:right');
  try {
    const env = { https_proxy: `me:wrong@${proxy.host}`, http_proxy: `me:wrong@${proxy.host}` };
    const { page, addKey } = screenOf(await pleat.start({ account: 'none', env }));
    await addKey('sk-key', 'https://simulator.test/v1');
    await expect(page.getByRole('alert')).toContainText(
      `${proxy.host}, set in https_proxy. It asks for a name and password`,
    );
    expect(proxy.seen).toContainEqual({ url: 'simulator.test:443', authorization: `Basic ${btoa('me:wrong')}` });
    await addKey('sk-key', site.origin);
    await expect(page.getByRole('alert')).toContainText(/key/);
    expect(new Set(given)).toEqual(new Set(['Bearer sk-key', undefined]));
  } finally {
    for (const server of [site, proxy]) server.close();
  }
});
