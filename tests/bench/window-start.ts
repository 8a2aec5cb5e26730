// From a new process to a usable composer, taking turns with an empty Electron window.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Browser } from '@playwright/test';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { ELECTRON_FLAGS, findElectron } from '../../src/main/hosts/cli/electron-binary.ts';
import { LAUNCHER, end } from '../e2e/hosts/host.ts';
import { printedUrl } from '../e2e/hosts/web.ts';
import { copyCorpus, scratchFolder } from './corpus.ts';
import { atMost, median, ms, printTable, times } from './report.ts';
import { paintTimes } from './window-paint.js';
import { type Host, launchBrowser } from './window-session.ts';

const ROUNDS = { electron: 5, web: 3 };
const FOLDERS = { short: '2,000 messages', long: '200,000 messages', library: '10,000 conversations' } as const;

async function startDesktop(dataFolder: string, conversation?: string) {
  const env = { ...isolatedEnvironment(dataFolder), PLEAT_OPEN: conversation };
  const args = [...ELECTRON_FLAGS, '--disable-gpu', join(import.meta.dirname, 'window-electron.js')];
  const start = Date.now();
  const app = spawn(findElectron()!, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const [printed] = await Promise.all([text(app.stdout), once(app, 'exit')]);
  return JSON.parse(printed).map((time: number) => time - start);
}

/** The browser is open already, with nothing cached. */
async function startWeb(browser: Browser, dataFolder: string, conversation: string) {
  const page = await browser.newPage();
  const start = Date.now();
  const server = spawn(process.execPath, [LAUNCHER, 'web'], { env: isolatedEnvironment(dataFolder) });
  await page.goto(`${await printedUrl(server)}#/c/${conversation}`, { waitUntil: 'commit' });
  const painted = await page.evaluate(paintTimes, false);
  await Promise.all([page.close(), end(server, 'SIGTERM')]);
  return painted.map((time: number) => time - start);
}

export async function measureStart(host: Host) {
  const browser = host === 'web' ? await launchBrowser() : undefined;
  const starts = Object.entries(FOLDERS).map(([name, label]) => {
    const { dataFolder, conversation } = copyCorpus(name as keyof typeof FOLDERS);
    const start = () =>
      browser ? startWeb(browser, dataFolder, conversation) : startDesktop(dataFolder, conversation);
    return { label, start, runs: [] as number[][] };
  });
  const profile = scratchFolder();
  const empty = { label: 'An empty window', start: () => startDesktop(profile), runs: [] as number[][] };
  if (!browser) starts.unshift(empty);
  // The first round fills the profile's caches, and is left out.
  for (let round = 0; round <= ROUNDS[host]; round++) for (const { start, runs } of starts) runs.push(await start());
  await browser?.close();

  const middle = (runs: number[][], sight: number) => median(runs.slice(1).map((run) => run.at(sight)!));
  printTable([
    ['Start-up', 'Composer', 'Conversation', ...(browser ? [] : ['Composer against empty, at most 2×'])],
    ...starts.map(({ label, runs }) => [
      label,
      ms(middle(runs, 0)),
      ms(middle(runs, -1)),
      browser ? '' : atMost(2, middle(runs, 0) / middle(empty.runs, 0), times),
    ]),
  ]);
}
