// The built app in a window on one corpus, with a stopwatch in the page and a trace of its UI thread.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type CDPSession, type Locator, chromium } from '@playwright/test';
import { launchOptions } from '../../build/browser.ts';
import { launchElectron } from '../e2e/hosts/electron.ts';
import { Pleat } from '../e2e/hosts/pleat.ts';
import { launchWeb } from '../e2e/hosts/web.ts';
import { screenOf } from '../e2e/screen.ts';
import { type Options, startSimulator } from '../simulator/index.ts';
import { type CorpusName, copyCorpus } from './corpus.ts';

export type Host = Pleat['host'];
export type Session = Awaited<ReturnType<typeof openSession>>;

/** An element to wait for, or to wait to be gone. */
interface Sight {
  css: string;
  text?: string;
  isGone?: boolean;
}

/** What follows the first paint, such as the next page of rows, counts towards an action's longest task. */
const AFTERMATH_MS = 120;
const TASKS = ['disabled-by-default-devtools.timeline', 'blink.user_timing'];
const PROFILE = ['devtools.timeline', 'v8.execute', 'disabled-by-default-v8.cpu_profiler'];

export const launchBrowser = () => chromium.launch(launchOptions());

/** Runs in the page. Times from the last key or click, or else from now, to the paint that shows the sight. */
function startStopwatch({ css, text = '', isGone = false }: Sight) {
  let start = performance.now();
  const listening = new AbortController();
  for (const type of ['keydown', 'pointerdown', 'paste'])
    addEventListener(type, (event) => (start = event.timeStamp), { capture: true, signal: listening.signal });
  const textOf = (element) => (element.localName === 'textarea' ? element.value : element.textContent);
  const isThere = () => [...document.querySelectorAll(css)].some((element) => textOf(element).includes(text));
  if (isThere() !== isGone) throw new Error(`Nothing to wait for: ${css} ${text}`);
  globalThis.stopwatch = (async () => {
    while (isThere() === isGone) {
      if (performance.now() - start > 60_000) throw new Error(`Waited in vain: ${css} ${text}`);
      await new Promise(requestAnimationFrame);
    }
    await scheduler.postTask(() => listening.abort(), { priority: 'user-blocking' });
    return performance.now() - start;
  })();
}

/** The longest task of the page's thread within each named stretch, by the clock and in CPU time. */
function longestTasks(events) {
  const marks = events.filter(({ cat, name }) => cat === 'blink.user_timing' && /^(from|to) /.test(name));
  marks.sort((a, b) => a.ts - b.ts);
  const tasks = events.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === marks[0].pid && tid === marks[0].tid,
  );
  const longest = new Map<string, { wall: number; cpu: number }>();
  for (const [index, { name, ts: from }] of marks.entries()) {
    if (!name.startsWith('from ')) continue;
    const label = name.slice('from '.length);
    const worst = longest.get(label) ?? { wall: 0, cpu: 0 };
    for (const { ts, dur = 0, tdur = 0 } of tasks) {
      if (ts < from || ts > marks[index + 1].ts) continue;
      worst.wall = Math.max(worst.wall, dur / 1000);
      worst.cpu = Math.max(worst.cpu, tdur / 1000);
    }
    longest.set(label, worst);
  }
  return longest;
}

/** With a path, the trace has a profile too, and is kept there for Chrome's Performance panel. */
async function startTrace(cdp: CDPSession, path?: string) {
  const events: unknown[] = [];
  cdp.on('Tracing.dataCollected', ({ value }) => events.push(...value));
  const includedCategories = path ? [...TASKS, ...PROFILE] : TASKS;
  await cdp.send('Tracing.start', { traceConfig: { includedCategories, excludedCategories: ['*'] } });
  return async () => {
    await Promise.all([new Promise((done) => cdp.once('Tracing.tracingComplete', done)), cdp.send('Tracing.end')]);
    if (path) writeFileSync(path, JSON.stringify(events));
    return longestTasks(events);
  };
}

export async function openSession(host: Host, name: CorpusName) {
  const simOptions: Options = {};
  const sim = await startSimulator(simOptions);
  const browser = host === 'web' ? await launchBrowser() : undefined;
  const pleat = new Pleat(host, sim, browser ? (launch) => launchWeb(browser, launch) : launchElectron);
  const corpus = copyCorpus(name);
  // A scene that fails must not leave the host running.
  process.once('exit', () => void pleat.kill());
  const page = await pleat.start({ env: { PLEAT_DATA_DIR: corpus.dataFolder } });
  const cdp = await page.context().newCDPSession(page);
  // Watching requests, as the specs do, would turn the browser's cache off.
  await page.context().unrouteAll();
  const times = new Map<string, number[]>();
  const mark = (text: string) => page.evaluate((label) => void performance.mark(label), text);

  /** Counts the tasks during the work, and keeps the time that it gives. */
  async function record(label: string, work: () => Promise<number>) {
    await mark(`from ${label}`);
    times.set(label, [...(times.get(label) ?? []), await work()]);
    await delay(AFTERMATH_MS);
    await mark(`to ${label}`);
  }

  const time = (label: string, sight: Sight, act: () => unknown) =>
    record(label, async () => {
      await page.evaluate(startStopwatch, sight);
      await act();
      return page.evaluate(() => globalThis.stopwatch);
    });

  return {
    ...screenOf(page),
    pleat,
    sim,
    simOptions,
    corpus,
    times,
    record,
    time,
    press: (label: string, sight: Sight, key: string) => time(label, sight, () => page.keyboard.press(key)),
    /** Finding the target is work for the page's thread, so it comes before the stopwatch. */
    async click(label: string, sight: Sight, target: Locator) {
      await target.hover();
      await time(label, sight, () => Promise.all([page.mouse.down(), page.mouse.up()]));
    },
    trace: (folder?: string) => startTrace(cdp, folder && join(folder, `${host}-${name}.json`)),
    async memory() {
      await cdp.send('HeapProfiler.collectGarbage');
      const { nodes, jsEventListeners: listeners } = await cdp.send('Memory.getDOMCounters');
      return { heap: (await cdp.send('Runtime.getHeapUsage')).usedSize, nodes, listeners };
    },
    async close() {
      await pleat.quit();
      await Promise.all([pleat.dispose(), browser?.close(), sim.close()]);
      if (pleat.pageErrors.length > 0) throw new Error(pleat.pageErrors.join('\n'));
    },
  };
}
