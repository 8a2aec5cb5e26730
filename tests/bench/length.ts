// Times each action in compacted conversations of 2,000 and 200,000 messages, in turn. See docs/performance.md.
//
//   npm run bench -- length [ROUNDS]
import { ACTIONS, act } from './actions.ts';
import { Host, STALL_HEADINGS, type Sample, stallCells } from './host.ts';
import { atMost, mb, median, ms, printTable, times } from './report.ts';

const ROUNDS = Number(process.argv[2] ?? 21);
const RATIO = 1.25;
const FLAT = ['Open', 'Toggle, and back', 'Send', 'Commit'];
const CANCEL_MS = 50;
const CANCELS = ['Cancel a compaction', 'Stop a reply'];

const hosts = [await new Host('short').start(), await new Host('long').start()];
const samples = Object.fromEntries(Object.keys(ACTIONS).map((name): [string, Sample[][]] => [name, [[], []]]));

async function repeat(names: string[]) {
  for (let round = 1; round <= ROUNDS; round++) {
    const sides = round % 2 ? [0, 1] : [1, 0];
    for (const name of names) for (const side of sides) samples[name][side].push(await act(hosts[side], name, round));
  }
}

// Memory is read before the actions whose work grows with their matches or with the tree.
const first = [...FLAT, 'Undo it'];
await repeat(first);
const memories = await Promise.all(hosts.map((host) => host.ask('memory')));
await repeat(Object.keys(ACTIONS).filter((name) => !first.includes(name)));
await Promise.all(hosts.map((host) => host.stop()));

printTable([
  ['Action', '2,000 messages', '200,000 messages', 'Ratio', ...STALL_HEADINGS],
  ...Object.entries(samples).map(([name, sides]) => {
    const medians = sides.map((side) => median(side.map(({ time }) => time)));
    return [
      name,
      ...medians.map((time) => atMost(CANCELS.includes(name) ? CANCEL_MS : Infinity, time, ms)),
      atMost(FLAT.includes(name) ? RATIO : Infinity, medians[1] / medians[0], times),
      ...stallCells(sides.flat()),
    ];
  }),
  ...Object.entries({ 'Memory, resident': 'rss', 'Memory, JS heap': 'heapUsed' }).map(([label, key]) => {
    const [short, long] = memories.map((memory) => memory[key]);
    return [label, mb(short), mb(long), atMost(RATIO, long / short, times)];
  }),
]);
