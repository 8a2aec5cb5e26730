// The engine's memory over hours' worth of turns and switches, and its CPU time at rest. See docs/performance.md.
//
//   npm run bench -- endurance
import { setTimeout as delay } from 'node:timers/promises';
import { Host } from './host.ts';
import { Prose } from './prose.ts';
import { atMost, mb, printTable, times } from './report.ts';

const TURNS_AN_HOUR = 240;
const SWITCHES_A_TURN = 3;
const GROWTH = 1.1;
/** V8 goes on compiling and collecting for a while after the last call. */
const SETTLE_MS = 10_000;
const IDLE_MS = 10_000;
const IDLE_PERCENT = 0.5;

// The window is small, so that each hour has its compactions.
const host = await new Host('library').start({ contextWindow: 60_000 });
const prose = new Prose(3);
const others = await host.api.conversations.list({ limit: 500 });
host.sim.always('turn', () => ({ text: prose.answer() }));

const hours = [];
for (let turn = 1, opened = 0; turn <= 3 * TURNS_AN_HOUR; turn++) {
  await host.say(prose.question());
  for (let step = 0; step < SWITCHES_A_TURN; step++) await host.open(others[opened++ % others.length].id);
  if (turn % TURNS_AN_HOUR === 0) hours.push(await host.ask('memory'));
}
await delay(SETTLE_MS);
const before = await host.ask('cpu');
await delay(IDLE_MS);
const idle = (100 * ((await host.ask('cpu')) - before)) / IDLE_MS;
await host.stop();

printTable([
  ['Memory', 'First hour', 'Second', 'Third', 'Growth in the third'],
  ...Object.entries({ Resident: 'rss', 'JS heap': 'heapUsed' }).map(([label, key]) => [
    label,
    ...hours.map((memory) => mb(memory[key])),
    atMost(GROWTH, hours[2][key] / hours[1][key], times),
  ]),
]);
printTable([
  ['At rest', 'Share of one core'],
  ['The engine', atMost(IDLE_PERCENT, idle, (percent) => `${percent.toFixed(2)}%`)],
]);
