import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Browser } from '@playwright/test';
import { COMMANDS, type Command } from '../../../src/shared/commands.ts';
import { LAUNCHER, type Launch, type RunningHost, end } from './host.ts';

export function printedUrl(server: ChildProcessWithoutNullStreams) {
  return new Promise<string>((resolve, reject) => {
    let errors = '';
    server.stderr.on('data', (text) => (errors += text));
    createInterface(server.stdout).once('line', resolve);
    server.once('close', () => reject(new Error(`The web host did not start: ${errors}`)));
  });
}

export async function launchWeb(browser: Browser, launch: Launch): Promise<RunningHost> {
  const server = spawn(process.execPath, [LAUNCHER, 'web'], { env: launch.env });
  server.stderr.on('data', (text) => launch.onOutput(String(text)));
  const starting = printedUrl(server);
  const opening = browser.newContext({
    viewport: { width: 1180, height: 800 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const [url, context, page] = await Promise.all([starting, opening, opening.then((opened) => opened.newPage())]);
  launch.watch(context);
  await context.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => {
      launch.onOpenUrl(route.request().url());
      return route.fulfill({ contentType: 'text/html', body: '' });
    },
  );
  await page.goto(url);

  return {
    page,
    process: server,
    async command(id, target) {
      const { shortcut, slash, label }: Command = COMMANDS[id];
      if (shortcut)
        return target.keyboard.press(
          shortcut.replace('CmdOrCtrl', 'ControlOrMeta').replace(/\+[A-Z]$/, (key) => `+Key${key[1]}`),
        );
      if (!slash) return target.getByRole('button', { name: label.replace('…', ''), exact: true }).click();
      const composer = target.getByRole('textbox', { name: 'Message', exact: true });
      await composer.fill(`/${slash}`);
      await composer.press('Enter');
    },
    async newWindow() {
      const opened = await context.newPage();
      await opened.goto(url);
      return opened;
    },
    setViewport: (target, width, height) => target.setViewportSize({ width, height }),
    async quit() {
      await context.close();
      await end(server, 'SIGTERM');
    },
    async kill() {
      await end(server, 'SIGKILL');
      await context.close();
    },
  };
}
