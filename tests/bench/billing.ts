// What 1,000 turns are billed without compaction, with it, and with preparing ahead. See docs/performance.md.
//
//   npm run bench -- billing
import type { Settings } from '../../src/shared/settings.ts';
import { openRig } from '../engine/rig.ts';
import { Prose } from './prose.ts';
import { printTable } from './report.ts';

const TURNS = 1000;
/** Its window holds all the turns, so that going without compaction is possible at all. */
const MODEL = 'gpt-6.1-sol';
const PLANS: Record<string, Settings> = {
  'No compaction': { contextWindow: 922_000, compaction: { auto: false, ahead: false } },
  'Compaction at the limit': { compaction: { ahead: false } },
  'Preparing ahead (the default)': {},
};

const count = (tokens: number) => tokens.toLocaleString('en');
const rows = [
  ['Setting', 'Compactions', 'Largest request', 'Input', 'Of it cached', 'Output', 'Cost', 'Of it compacting'],
];
for (const [label, settings] of Object.entries(PLANS)) {
  const rig = await openRig({
    settings: { model: MODEL, effort: 'none', ...settings },
    simulator: { contextWindow: 922_000 },
  });
  const prose = new Prose(4);
  const conversation = await rig.create();
  let largest = 0;
  // The cache is written with whatever was not read from it.
  const usage = ({ inputTokens, cachedTokens }) => ({ cache_write_tokens: inputTokens - cachedTokens });
  rig.sim.always('v1', (request) => ({ compactionTokens: 4000, usage: usage(request) }));
  rig.sim.always('turn', (request) => {
    largest = Math.max(largest, request.inputTokens);
    return { text: [prose.answer(), prose.answer(), prose.answer()].join('\n\n'), usage: usage(request) };
  });
  for (let turn = 0; turn < TURNS; turn++) {
    const failure = await rig.trySay(conversation, prose.question());
    if (failure) throw new Error(failure.message);
    await rig.jobEnded(conversation);
    rig.clock.advance(60_000);
    rig.sim.requests.length = rig.events.length = 0;
  }
  const { usage: spent, compactions } = await rig.api.analytics.overview({ conversation });
  const sum = (key: string, totals = spent) => totals.reduce((all, total) => all + total[key], 0);
  const compacting = spent.filter(({ purpose }) => purpose !== 'replies');
  rows.push([
    label,
    ...[compactions, largest, sum('inputTokens'), sum('cachedTokens'), sum('outputTokens')].map(count),
    ...[sum('cost'), sum('cost', compacting)].map((dollars) => `$${dollars.toFixed(2)}`),
  ]);
  await rig.close();
}
printTable(rows);
