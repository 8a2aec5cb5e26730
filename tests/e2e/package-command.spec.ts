import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { serve as listen, startProxy } from '../engine/loopback.ts';
import { chatgpt, says } from '../unit/formats-samples.ts';
import { ROOT, end } from './hosts/host.ts';
import { printedUrl } from './hosts/web.ts';

const scratch = mkdtempSync(join(tmpdir(), 'pleat-package-'));
const pleat = join(scratch, 'bin/pleat');
/** The user's shell: the system's own Node, and no display or Electron. */
const env = {
  ...isolatedEnvironment(join(scratch, 'data')),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  DISPLAY: '',
  WAYLAND_DISPLAY: '',
  ELECTRON_OVERRIDE_DIST_PATH: '',
};
for (const name of Object.keys(env)) if (/^(npm_|INIT_CWD|GIT_)/.test(name)) delete env[name];
const run = (command: string, args: string[], cwd = scratch) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8' });

/** Starts a web host, expects it to serve the app and stop cleanly, and returns what it said meanwhile. */
async function serve(command: string, args: string[] = [], variables = {}) {
  const host = spawn(command, args, { cwd: scratch, env: { ...env, ...variables } });
  let said = '';
  host.stderr.on('data', (text) => (said += text));
  const url = await printedUrl(host);
  expect(await (await fetch(url)).text()).toContain('<title>Pleat</title>');
  await end(host, 'SIGTERM');
  expect(host.exitCode).toBe(0);
  return said;
}

async function expectToWork(command: string) {
  rmSync(env.PLEAT_DATA_DIR, { recursive: true, force: true });
  expect(run(command, ['list', '--json'])).toBe('[]\n');
  writeFileSync(join(scratch, 'chats.json'), JSON.stringify([chatgpt([says('user', 'Why two tides?')])]));
  expect(run(command, ['import', 'chats.json'])).toContain('1 conversation added');
  expect(JSON.parse(run(command, ['list', '--json']))).toMatchObject([{ title: 'Tides', messages: 1 }]);
  expect(JSON.parse(run(command, ['search', 'two', '--json']))).toMatchObject([{ text: 'Why two tides?' }]);
  expect(await serve(command, ['web'])).toBe('');
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(() => {
  const tarball = run('npm', ['pack', '--silent', '--pack-destination', scratch], ROOT).trim();
  run('npm', ['install', '--global', '--prefix', scratch, '--loglevel=error', join(scratch, tarball)]);
});
test.afterAll(() => rmSync(scratch, { recursive: true }));

test('the tarball installs a working command outside the checkout', () => expectToWork(pleat));

test('a git URL installs a working command', async () => {
  // A repository of the working tree, so that this tests what is not committed yet.
  const repository = join(scratch, 'pleat.git');
  const git = ['--git-dir', repository, '--work-tree', ROOT, '-c', 'user.name=Test', '-c', 'user.email=test@invalid'];
  run('git', ['init', '--quiet', '--bare', repository]);
  run('git', [...git, 'add', '--all'], ROOT);
  run('git', [...git, 'commit', '--quiet', '--no-verify', '--no-gpg-sign', '--message', 'Test'], ROOT);
  const prefix = join(scratch, 'from-git');
  const url = `git+${pathToFileURL(repository)}`;
  run('npm', ['install', '--global', '--install-links', '--prefix', prefix, '--loglevel=error', url]);
  await expectToWork(join(prefix, 'bin/pleat'));
});

test('the lock files tie nobody to a registry', () => {
  for (const folder of ['.', 'build/packaging'])
    expect(readFileSync(join(ROOT, folder, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

// macOS always has one.
if (process.platform === 'linux') {
  test('with no display, it serves the browser instead', async () => {
    expect(await serve(pleat)).toMatch(/^There is no display, so Pleat runs in your browser.*\n$/);
  });
}

test('killing the launcher frees the data folder', async () => {
  const command = spawn(pleat, ['web'], { cwd: scratch, env });
  await printedUrl(command);
  command.kill('SIGKILL');
  await once(command, 'close');
  await serve(pleat, ['web']);
});

for (const outcome of ['failed', 'stalled']) {
  test(`a download of Electron goes through the proxy, and one that has ${outcome} leads to the web host`, async () => {
    const mirror = await listen((_request, response) => outcome === 'failed' && response.writeHead(404).end());
    const { port } = new URL(mirror.origin);
    const proxy = await startProxy({ 'mirror.test': port, 'mirror.test:80': port });
    const said = await serve(pleat, [], {
      DISPLAY: ':unused',
      ELECTRON_MIRROR: 'http://mirror.test/',
      http_proxy: proxy.origin,
      electron_config_cache: join(scratch, 'cache'),
    });
    for (const server of [mirror, proxy]) server.close();
    expect(said).toContain(`Electron's download ${outcome}, so Pleat runs in your browser`);
    expect(proxy.seen[0].url).toContain('mirror.test');
  });
}

test('the installed command opens the desktop app', async () => {
  const { ELECTRON_OVERRIDE_DIST_PATH, DISPLAY, XAUTHORITY } = process.env;
  const data = join(scratch, 'desktop-data');
  const command = spawn(pleat, {
    cwd: scratch,
    env: { ...env, ELECTRON_OVERRIDE_DIST_PATH, DISPLAY, XAUTHORITY, PLEAT_DATA_DIR: data },
  });
  await expect.poll(() => existsSync(join(data, 'pleat.db-wal')), { timeout: 120_000 }).toBe(true);
  expect(existsSync(join(data, 'desktop'))).toBe(true);
  await end(command, 'SIGTERM');
  expect(command.exitCode).toBe(0);
});
