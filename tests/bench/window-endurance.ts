// What an hour's turns and switches leave in the page, and what the app then costs while nobody uses it.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { listBackups } from '../../src/main/store/snapshots.ts';
import { Prose } from './prose.ts';
import { atMost, mb, printTable, times } from './report.ts';
import { type Host, openSession } from './window-session.ts';

/** A turn and a switch away and back each minute. The first hour loads and compiles the code. */
const TURNS_PER_HOUR = 60;
const FLAT = 1.1;
/** What is announced to screen readers stays for ten seconds, so an earlier count tells only how fast the turns went. */
const SETTLE_MS = 11_000;
/** For some seconds after the last turn, V8 is still compiling and shrinking its heaps. */
const IDLE = { afterMs: 20_000, forMs: 10_000, percent: 2 };

/** The CPU time so far of all that a process has started, in milliseconds. Linux only. */
function cpuBelow(pid: number | string): number {
  const threads = (of: number | string) => readdirSync(`/proc/${of}/task`).map((id) => `/proc/${of}/task/${id}`);
  const children = threads(pid).flatMap((thread) => readFileSync(`${thread}/children`, 'utf8').match(/\d+/g) ?? []);
  return children.reduce((sum, child) => {
    const [user, system] = readFileSync(`/proc/${child}/stat`, 'utf8').split(') ').at(-1)!.split(' ').slice(11, 13);
    return sum + 10 * (Number(user) + Number(system)) + cpuBelow(child);
  }, 0);
}

export async function measureEndurance(host: Host) {
  const { page, sim, corpus, memory, close } = await openSession(host, 'library');
  const links = page.locator('.sidebar a[href*="/c/"]');
  const visit = async (index: number, text = '') => {
    await links.nth(index).dispatchEvent('click');
    await page.waitForFunction(
      (shown) => document.querySelector('.entry')?.parentElement!.textContent.includes(shown),
      text,
    );
  };
  await visit(0);
  const hours = [];
  for (const hour of [1, 2]) {
    // Both hours end on the same replies, so that the same is on screen.
    const prose = new Prose(5);
    for (let turn = 0; turn < TURNS_PER_HOUR; turn++) {
      const ending = `End of ${hour}.${turn} in ${corpus.title}`;
      sim.script('turn', { text: `${prose.answer()}\n\n${ending}` });
      await page.keyboard.insertText(prose.question());
      await page.keyboard.press('Enter');
      await page.waitForFunction(
        (text) => document.querySelector('.entry[aria-busy=false]:last-child')?.textContent.includes(text),
        ending,
      );
      await visit(1 + (turn % 10));
      await visit(0, ending);
    }
    await delay(SETTLE_MS);
    hours.push(await memory());
  }
  const [first, second] = hours;
  const row = (label: string, key: keyof typeof first, format: (figure: number) => string) => [
    label,
    format(first[key]),
    format(second[key]),
    atMost(FLAT, second[key] / first[key], times),
  ];
  printTable([
    ['In the page', `After ${TURNS_PER_HOUR} turns`, `After ${2 * TURNS_PER_HOUR}`, `Ratio, at most ${FLAT}×`],
    row('JavaScript heap', 'heap', mb),
    row('DOM nodes', 'nodes', String),
    row('Event listeners', 'listeners', String),
  ]);

  if (existsSync('/proc/self/task')) {
    // The day's one backup comes a minute after the launch. `bulk` times it.
    while (listBackups(corpus.dataFolder).length === 0) await delay(1000);
    await delay(IDLE.afterMs);
    const before = cpuBelow(process.pid);
    await delay(IDLE.forMs);
    const percent = (100 * (cpuBelow(process.pid) - before)) / IDLE.forMs;
    printTable([
      ['Idle, with the caret blinking', `Share of one core, at most ${IDLE.percent}%`],
      ['All processes', atMost(IDLE.percent, percent, (share) => `${share.toFixed(1)}%`)],
    ]);
  }
  await close();
}
