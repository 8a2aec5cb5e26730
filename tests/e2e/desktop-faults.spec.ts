import { spawn } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ELECTRON_FLAGS, findElectron } from '../../src/main/hosts/cli/electron-binary.ts';
import { backupsFolder, databasePath, takeSnapshot } from '../../src/main/store/snapshots.ts';
import { openStore } from '../../src/main/store/store.ts';
import { expect, test } from './fixtures.ts';
import { ROOT, end } from './hosts/host.ts';
import { screenOf } from './screen.ts';

test('a hung window can be closed, a crashed one comes back to its reply, and one that keeps crashing asks', async ({
  pleat,
  sim,
}) => {
  const screen = screenOf(await pleat.start());
  const held = sim.hold('turn', { at: 'mid-stream', reply: { text: 'The start, the middle and then the very end.' } });
  await screen.send('Tell me');
  await expect(screen.transcript).toContainText('The start');
  const { app } = pleat;
  const hanging = await pleat.newWindow();
  await screenOf(hanging).composer.waitFor();
  await hanging.waitForLoadState();
  const id = await (await app.browserWindow(hanging)).evaluate((window) => window.id);
  const question = await app.evaluate(async ({ BrowserWindow, dialog }, chosen) => {
    const window = BrowserWindow.fromId(chosen);
    let asked = '';
    dialog.showMessageBox = async (_window, { detail }) => ((asked = detail), { response: 1 });
    await new Promise((resolve) => {
      window.webContents.once('console-message', resolve);
      void window.webContents.executeJavaScript('console.log("hanging"); for (;;);');
    });
    // Its patience runs out at once.
    const { setTimeout } = globalThis;
    globalThis.setTimeout = (work) => setTimeout(work);
    window.close();
    globalThis.setTimeout = setTimeout;
    await new Promise((resolve) => window.once('closed', resolve));
    return asked;
  }, id);
  expect(question).toContain('a window that is not responding');

  // Playwright gives up a page that has crashed, so the window is read from the main process.
  const read = (script: string) =>
    app.evaluate(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      script,
    );
  const crash = () =>
    app.evaluate(({ BrowserWindow, dialog }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      return new Promise((resolve) => {
        webContents.once('did-finish-load', () => resolve('loaded'));
        dialog.showMessageBox = (_window, { message }) => new Promise(() => resolve(message));
      });
    });

  expect(await crash()).toBe('loaded');
  await expect.poll(() => read('document.body.innerText')).toContain('The start');
  held.release();
  await expect.poll(() => read('document.body.innerText')).toContain('the very end');
  expect([await crash(), await read('location.hash')]).toEqual(['loaded', '#/new']);
  expect(await crash()).toBe('This window keeps crashing');
  expect(sim.of('turn')).toHaveLength(1);
});

test('G2: every host offers a backup for an emptied database, and the app restores the newest sound one', async ({
  pleat,
}) => {
  const { dataFolder } = pleat;
  const store = openStore(dataFolder, 'command');
  store.conversations.create(1, { title: 'Saved' });
  store.close();
  takeSnapshot(dataFolder, 'manual', 0);
  const { name } = takeSnapshot(dataFolder, 'manual', 1000);
  truncateSync(databasePath(dataFolder));
  for (const { code, stderr } of await Promise.all([pleat.cli('web'), pleat.cli('list')]))
    expect([code, stderr]).toEqual([1, expect.stringMatching(`damaged[^]*pleat restore ${name}`)]);

  truncateSync(join(backupsFolder(dataFolder), name), 5000);
  const agreeing = join(dataFolder, 'agreeing.cjs');
  writeFileSync(
    agreeing,
    `require('electron').dialog.showMessageBox = async ({ detail }) => (console.error(detail), { response: 0 });`,
  );
  const app = spawn(findElectron(), [...ELECTRON_FLAGS, '--disable-gpu', '-r', agreeing, ROOT], { env: pleat.env });
  let said = '';
  app.stderr.on('data', (text) => (said += text));
  try {
    await expect.poll(() => said).toMatch(/The database is damaged[^]*That backup is damaged/);
    await expect.poll(async () => (await pleat.cli('list')).stdout).toContain('Saved');
    expect((await pleat.cli('web')).stderr).toContain('Another Pleat is using');
  } finally {
    await end(app, 'SIGKILL');
  }
});
