// Runs one benchmark with its arguments, or all of them. See docs/performance.md.
//
//   npm run bench [-- NAME [ARGUMENT...]]
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** Each is the script of that name in this folder. It fails if it misses a budget. */
const BENCHMARKS = {
  length: 'Each action in conversations of 2,000 and 200,000 messages',
  bulk: 'Full windows, and backup, export, fork, delete and import, with the longest stall of each',
  unusual: 'The longest stalls with a huge message, a huge turn, many versions or pins, Chinese, and large files',
  cli: 'The command line with 10,000 conversations',
  endurance: 'The engine’s memory over hours of turns, and its CPU time at rest',
  billing: 'Tokens and cost of 1,000 turns, with and without compaction',
  import: 'Time, memory and the waits of other writers while a large export is imported',
  recall: 'Speed of recall, or its quality on LoCoMo files',
  search: 'Search in 200,000 messages, against a bare ranked FTS5 query',
  window: 'Start-up, every action, long tasks and memory, in the desktop app and on the web host',
};

const [name, ...rest] = process.argv.slice(2);
if (name && !Object.hasOwn(BENCHMARKS, name)) {
  console.error(`There is no benchmark “${name}”. These exist:`);
  for (const [known, about] of Object.entries(BENCHMARKS)) console.error(`  ${known.padEnd(12)}${about}`);
  process.exit(2);
}
for (const each of name ? [name] : Object.keys(BENCHMARKS)) {
  if (!name) console.log(`\n${each}`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${each}.ts`), ...rest], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
