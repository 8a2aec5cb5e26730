import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { end, ROOT } from './hosts/host.ts';
import { printedUrl } from './hosts/web.ts';

const scratch = mkdtempSync(join(tmpdir(), 'pleat-package-'));
const pleat = join(scratch, 'bin/pleat');
/** The user's shell: the system's own Node, no display and no Electron. */
const env = {
  ...isolatedEnvironment(join(scratch, 'data')),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  DISPLAY: '',
  WAYLAND_DISPLAY: '',
  ELECTRON_OVERRIDE_DIST_PATH: '',
};
for (const name of Object.keys(env)) if (name.startsWith('npm_')) delete env[name];
const run = (command: string, args: string[], cwd = scratch) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8' });

/** Starts `pleat`, expects the web host in place of the desktop app, and returns what it said about that. */
async function fallBack(variables = {}) {
  const command = spawn(pleat, { cwd: scratch, env: { ...env, ...variables } });
  let said = '';
  command.stderr.on('data', (text) => (said += text));
  const url = await printedUrl(command);
  expect(await (await fetch(url)).text()).toContain('<title>Pleat</title>');
  await end(command, 'SIGTERM');
  expect(command.exitCode).toBe(0);
  return said;
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(() => {
  const tarball = run('npm', ['pack', '--silent', '--pack-destination', scratch], ROOT).trim();
  run('npm', ['install', '--global', '--prefix', scratch, '--loglevel=error', join(scratch, tarball)]);
});
test.afterAll(() => rmSync(scratch, { recursive: true }));

test('the tarball installs a working command outside the checkout', async () => {
  expect(run(pleat, ['list', '--json'])).toBe('[]\n');
  expect(await fallBack()).toMatch(/^There is no display, so Pleat runs in your browser.*\n$/);
});

test('killing the launcher frees the data folder', async () => {
  const command = spawn(pleat, ['web'], { cwd: scratch, env });
  await printedUrl(command);
  command.kill('SIGKILL');
  await once(command, 'close');
  await fallBack();
});

for (const outcome of ['failed', 'stalled']) {
  test(`a download of Electron that has ${outcome} leads to the web host`, async () => {
    const mirror = createServer((_request, response) => outcome === 'failed' && response.writeHead(404).end());
    await once(mirror.listen(0, '127.0.0.1'), 'listening');
    const ELECTRON_MIRROR = `http://127.0.0.1:${mirror.address().port}/`;
    const said = await fallBack({ DISPLAY: ':unused', ELECTRON_MIRROR, electron_config_cache: join(scratch, 'cache') });
    expect(said).toContain(`Electron's download ${outcome}, so Pleat runs in your browser`);
    mirror.close().closeAllConnections();
  });
}

test('the installed command opens the desktop app', async () => {
  const { ELECTRON_OVERRIDE_DIST_PATH, DISPLAY, XAUTHORITY } = process.env;
  const data = join(scratch, 'desktop-data');
  const command = spawn(pleat, {
    cwd: scratch,
    env: { ...env, ELECTRON_OVERRIDE_DIST_PATH, DISPLAY, XAUTHORITY, PLEAT_DATA_DIR: data },
  });
  await expect.poll(() => existsSync(join(data, 'pleat.db-wal')), { timeout: 20_000 }).toBe(true);
  expect(existsSync(join(data, 'desktop'))).toBe(true);
  await end(command, 'SIGTERM');
  expect(command.exitCode).toBe(0);
});
