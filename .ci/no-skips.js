// Fails if the last `npm test` skipped anything.
import { readFileSync } from 'node:fs';

const read = (name) => JSON.parse(readFileSync(`test-results/${name}.json`, 'utf8'));
const vitest = read('vitest');
const skipped = vitest.numPendingTests + vitest.numTodoTests + read('playwright').stats.skipped;

if (skipped !== 0) {
  console.error(`${skipped} tests were skipped, and CI allows none.`);
  process.exit(1);
}
