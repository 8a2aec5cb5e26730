// Times the built command with 10,000 conversations, against Node doing nothing. See docs/performance.md.
//
//   npm run bench -- cli
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isolatedEnvironment } from '../../build/isolation.ts';
import { LAUNCHER } from '../e2e/hosts/host.ts';
import { copyCorpus, scratchFolder } from './corpus.ts';
import { wordOfRank } from './prose.ts';
import { atMost, median, ms, printTable, timed, times } from './report.ts';

const ROUNDS = 9;
const LIST_RATIO = 5;

const { dataFolder, conversation } = copyCorpus('library');
const file = join(scratchFolder(), 'export.json');
const node = (args: string[], folder = dataFolder) =>
  execFileSync(process.execPath, args, { env: isolatedEnvironment(folder), maxBuffer: Infinity, stdio: 'pipe' });
const pleat = (...args: string[]) => node([LAUNCHER, ...args]);

const COMMANDS: Record<string, () => unknown> = {
  '`node -e 0`': () => node(['-e', '0']),
  '`pleat list`': () => pleat('list'),
  '`pleat list --json`': () => pleat('list', '--json'),
  '`pleat search`, a rare word': () => pleat('search', wordOfRank(20_000)),
  '`pleat search`, the commonest': () => pleat('search', wordOfRank(0)),
  '`pleat export`, 2,000 messages': () => pleat('export', conversation, '--format', 'json', '--output', file),
  '`pleat import` of that': () => node([LAUNCHER, 'import', file], scratchFolder()),
};

const samples = Object.values(COMMANDS).map((): number[] => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, run] of Object.values(COMMANDS).entries()) samples[index].push(await timed(run));
}
const medians = samples.map(median);
printTable([
  ['Command', 'Time', 'Ratio'],
  ...Object.keys(COMMANDS).map((label, index) => [
    label,
    ms(medians[index]),
    atMost(label.includes('list') ? LIST_RATIO : Infinity, medians[index] / medians[0], times),
  ]),
]);
