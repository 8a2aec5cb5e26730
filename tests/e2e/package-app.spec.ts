import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { zstdCompressSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { ELECTRON_FLAGS } from '../../src/main/hosts/cli/electron-binary.ts';
import { pdf } from '../engine/sample-files.ts';
import { rollout, turn } from '../unit/formats-samples.ts';
import { expect, test } from './fixtures.ts';
import { ROOT, end } from './hosts/host.ts';
import { screenOf } from './screen.ts';

const scratch = mkdtempSync(join(tmpdir(), 'pleat-app-'));
const testElectron = process.env.ELECTRON_OVERRIDE_DIST_PATH;
const target = `${process.platform}-${process.arch}`;
const requireTool = createRequire(join(ROOT, 'build/packaging/package.json'));
const find = (pattern: string) => join(scratch, globSync(pattern, { cwd: scratch })[0]);
const archive = () => find('dist/**/app.asar');
const executable = () =>
  find(
    { darwin: 'dist/*/Pleat.app/Contents/MacOS/Pleat', win32: 'dist/*/Pleat.exe' }[process.platform] ?? 'dist/*/pleat',
  );

/** Playwright's launcher needs a fuse that is off, so this goes through Chromium's debugging port. */
async function launch(env) {
  const flags = ['--remote-debugging-port=0', '--disable-gpu', '--use-mock-keychain', '--password-store=basic'];
  const app = spawn(executable(), [...ELECTRON_FLAGS, ...flags], { cwd: scratch, env });
  const address = await new Promise<string>((resolve, reject) => {
    let said = '';
    createInterface(app.stderr).on('line', (line) => {
      said += `${line}\n`;
      if (line.startsWith('DevTools listening on ')) resolve(line.split(' ').at(-1));
    });
    app.once('close', () => reject(new Error(`The app did not start: ${said}`)));
  });
  const browser = await chromium.connectOverCDP(address);
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  return {
    ...screenOf(page),
    async quit() {
      const exited = once(app, 'exit');
      // The app is gone before it can answer.
      (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {});
      expect(await exited).toEqual([0, null]);
    },
    [Symbol.asyncDispose]: () => end(app, 'SIGKILL'),
  };
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(() => {
  const output = `"-c.directories.output=${join(scratch, 'dist')}"`;
  const runtime = testElectron ? `"-c.electronDist=${testElectron}"` : '';
  const isLinux = process.platform === 'linux';
  const env = { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' };
  execSync(`npm run --silent package -- ${isLinux ? '--linux tar.gz' : '--dir'} ${output} ${runtime}`, {
    cwd: ROOT,
    env,
  });
  if (!isLinux) return;
  // What is tested is what comes out of the archive.
  execSync('rm -r linux*-unpacked && tar xzf Pleat-*.tar.gz', { cwd: join(scratch, 'dist') });
});
test.afterAll(() => rmSync(scratch, { recursive: true, maxRetries: 5 }));

test('the app holds the bundle, this system’s two binaries and the notices, and nothing else', () => {
  const paths = requireTool('@electron/asar')
    .listPackage(archive())
    .map((path) => path.replaceAll('\\', '/').slice(1));
  expect(paths.filter((path) => path.split('/').length <= 2).sort()).toEqual([
    'build',
    'build/icon.png',
    'node_modules',
    'node_modules/better-sqlite3',
    'node_modules/keytar',
    'out',
    'out/main',
    'out/preload',
    'out/renderer',
    'package.json',
  ]);
  const binaries = [`better-sqlite3/prebuilds/${target}.node`, `keytar/prebuilds/${target}/keytar.node`].map(
    (path) => `node_modules/${path}`,
  );
  expect(paths.filter((path) => path.endsWith('.node')).sort()).toEqual(binaries);
  for (const path of binaries) expect(find(`dist/**/app.asar.unpacked/${path}`)).toContain('unpacked');

  const notices = readFileSync(join(dirname(archive()), 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['openai', 'react', 'katex', '@shikijs/core', 'unpdf', 'better-sqlite3', '@github/keytar'])
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(.+\\)\\n\\n[^-]`, 'm'));
});

test('the fuses are set', async () => {
  const { getCurrentFuseWire, FuseV1Options } = requireTool('@electron/fuses');
  const wire = await getCurrentFuseWire(executable());
  const states = Object.keys(wire).map((fuse) => [FuseV1Options[fuse], String.fromCharCode(wire[fuse])]);
  expect(Object.fromEntries(states)).toMatchObject({
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    EnableCookieEncryption: '1',
    OnlyLoadAppFromAsar: '1',
    EnableEmbeddedAsarIntegrityValidation: '1',
  });
});

test('the app chats, reads a PDF, imports zstd, searches, and reopens its data', async ({ sim }) => {
  // The test Electron is too old for the binary that ships.
  if (testElectron)
    copyFileSync(
      join(ROOT, 'node_modules/better-sqlite3/build/Release/better_sqlite3.node/for-electron.node'),
      find('dist/**/better-sqlite3/prebuilds/*.node'),
    );
  const env = isolatedEnvironment(join(scratch, 'data'));

  await using first = await launch(env);
  await first.addKey(sim.apiKey, sim.apiUrl);
  await first.say('Remember: my locker is 4711.');
  const [chooser] = await Promise.all([first.page.waitForEvent('filechooser'), first.button('Attach files').click()]);
  await chooser.setFiles({ name: 'report.pdf', mimeType: 'application/pdf', buffer: pdf(['Sales rose']) });
  await expect(first.button('Send')).toBeEnabled();
  await first.say('Read this.', 'Sales rose');

  // Only WebAssembly can read this.
  const session = join(scratch, 'rollout.jsonl.zst');
  writeFileSync(session, zstdCompressSync(rollout(...turn('What is a pleat?', 'A fold of cloth.')).join('\n')));
  const input = await first.page.context().newCDPSession(first.page);
  const drag = { x: 900, y: 300, data: { items: [], files: [session], dragOperationsMask: 1 } };
  await input.send('Input.dispatchDragEvent', { type: 'dragEnter', ...drag });
  await input.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
  await expect(first.link('What is a pleat?')).toBeVisible();
  await first.quit();

  await using second = await launch(env);
  await second.link('Remember: my locker is 4711').click();
  await expect(second.transcript).toContainText('Sales rose');
  // Only the keychain can have kept the key.
  if (env.PLEAT_TEST_KEYCHAIN) await second.say('What is my locker?', 'Your locker is 4711.');
  await second.button('Search').click();
  await second.page.getByRole('combobox', { name: 'Search' }).fill('cloth');
  await expect(second.dialog.getByRole('option')).toHaveText([/A fold of cloth/]);
  await second.quit();
});
