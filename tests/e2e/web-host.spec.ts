import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { expect, test } from './fixtures.ts';
import { LAUNCHER, end } from './hosts/host.ts';
import { printedUrl } from './hosts/web.ts';
import { screenOf } from './screen.ts';

async function ask(url: URL, path: string, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers, agent: false }), 'response');
  return response.resume();
}

function connect(url: URL, search: string, headers = {}) {
  const socket = new WebSocket(`ws://${url.host}/rpc${search}`, { headers });
  return once(socket, 'open').then(
    () => (socket.close(), 'open'),
    (error) => error.message.slice(-3),
  );
}

test('the web host refuses a missing token, a foreign Origin and a foreign Host', async ({ pleat }) => {
  const page = await pleat.start();
  const url = new URL(page.url());
  const cases: [search: string, headers: object, status: number][] = [
    [url.search, { Origin: url.origin }, 200],
    ['', {}, 401],
    ['?token=', {}, 401],
    [`${url.search}x`, {}, 401],
    [url.search, { Origin: 'https://site.example' }, 403],
    [url.search, { Origin: 'null' }, 403],
    [url.search, { Host: `site.example:${url.port}` }, 403],
    [url.search, { Host: `localhost.site.example:${url.port}` }, 403],
  ];
  for (const [search, headers, status] of cases) {
    expect((await ask(url, `/${search}`, headers)).statusCode, JSON.stringify([search, headers])).toBe(status);
    expect(await connect(url, search, headers)).toBe(status === 200 ? 'open' : String(status));
  }
  for (const path of ['/index.html', '/assets/../index.html', '/assets/..', '/assets/%2e%2e%2findex.html']) {
    expect((await ask(url, path)).statusCode, path).toBe(401);
  }
  expect((await ask(url, `/..%2Fmain%2Fcli.js${url.search}`)).statusCode).toBe(404);

  expect((await ask(url, `/${url.search}`)).headers).toMatchObject({
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'content-security-policy': expect.stringContaining("default-src 'none'"),
  });
  const script = await page
    .locator('script[src]')
    .first()
    .evaluate((element) => new URL(element.src).pathname);
  expect((await ask(url, script)).headers['cache-control']).toContain('immutable');
});

test('an export is a download that is served once, to a token that opens nothing else', async ({ pleat }) => {
  const { page, say, button } = screenOf(await pleat.start());
  await say('Hello');
  // The link is kept from the browser, so that the file is still there to be refused.
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = function () {
      globalThis.link = { href: this.href, name: this.download };
    };
  });
  await pleat.command('export');
  await button('Export').click();
  const { href, name } = await (await page.waitForFunction(() => globalThis.link)).jsonValue();
  expect(name).toMatch(/\.md$/);
  const url = new URL(href);
  const path = url.pathname + url.search;
  expect(href).not.toContain(new URL(page.url()).searchParams.get('token'));
  for (const [refused, headers, status] of [
    [url.pathname, {}, 401],
    [`${path}x`, {}, 401],
    [`/${url.search}`, {}, 401],
    [`/downloads/${crypto.randomUUID()}${url.search}`, {}, 401],
    [path, { Origin: 'https://site.example' }, 403],
    [path, { Host: `site.example:${url.port}` }, 403],
  ] as const) {
    expect((await ask(url, refused, headers)).statusCode, refused).toBe(status);
  }
  expect(await (await fetch(url)).text()).toContain('You said: Hello');
  await expect.poll(() => readdirSync(join(pleat.dataFolder, 'downloads'))).toEqual([]);
  expect((await ask(url, path)).statusCode).toBe(404);
});

test('one host holds the data folder, and the lock dies with it', async ({ pleat }) => {
  const first = new URL((await pleat.start()).url());
  expect(await pleat.cli('web')).toMatchObject({ code: 1, stderr: expect.stringContaining('Another Pleat is using') });
  expect(await pleat.cli('list', '--json')).toMatchObject({ code: 0, stdout: '[]\n' });
  await pleat.kill();
  const second = new URL((await pleat.restart()).url());
  expect(second.search).not.toBe(first.search);
});

test('a taken port is named, and a signal ends the host cleanly', async ({ pleat }) => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  const port = String(squatter.address().port);
  expect(await pleat.cli('web', '--port', port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is taken`),
  });
  await once(squatter.close(), 'close');

  const server = spawn(process.execPath, [LAUNCHER, 'web', '--port', port], { env: pleat.env });
  expect(await printedUrl(server)).toMatch(new RegExp(`^http://127.0.0.1:${port}/\\?token=[\\w-]{32}$`));
  await end(server, 'SIGINT');
  if (process.platform !== 'win32') expect(server.exitCode).toBe(0);
});
