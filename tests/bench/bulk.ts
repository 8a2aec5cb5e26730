// Times the work that grows with a conversation or its window, and watches the main thread. See docs/performance.md.
//
//   npm run bench -- bulk
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { act } from './actions.ts';
import { Host, STALL_HEADINGS, type Sample, stallCells } from './host.ts';
import { median, ms, printTable } from './report.ts';

/** Removing text from the index for good is slow, so the conversation that is deleted is a part of the long one. */
const DELETED_MESSAGES = 10_000;

const rows = [['Work', 'Time', ...STALL_HEADINGS]];
const add = (label: string, ...samples: Sample[]) =>
  rows.push([label, ms(median(samples.map(({ time }) => time))), ...stallCells(samples)]);

for (const window of [272, 922] as const) {
  const host = await new Host(`full${window}k`).start({ contextWindow: window * 1000, compaction: { auto: false } });
  const sends: Sample[] = [];
  await host.open();
  for (let round = 0; round < 5; round++) sends.push(await act(host, 'Send', round));
  add(`Send a full ${window}k window`, ...sends);
  add('Inspect it', await act(host, 'Inspector', 0));
  add('Compact it: the commit', await act(host, 'Commit', 0));
  await host.stop();
}

const host = await new Host('long').start();
const { api, conversation, dataFolder } = host;
const whileTyping = async (label: string, work: () => unknown) => add(label, await host.whileTyping(work));

async function exportAs(format: 'json' | 'markdown') {
  return join(dataFolder, 'downloads', (await api.exports.save({ conversation, format }))!.download!);
}

await host.open();
await whileTyping('Back up 200,000 messages', () => api.backups.create());
await whileTyping('Export them as Markdown', () => exportAs('markdown'));
let exported = '';
await whileTyping('Export them as JSON', async () => (exported = await exportAs('json')));

const hook = { type: 'command', command: `"${process.execPath}" -e 0` };
writeFileSync(join(dataFolder, 'hooks.json'), JSON.stringify({ hooks: { PreCompact: [{ hooks: [hook] }] } }));
await api.hooks.setTrust({ command: hook.command, isTrusted: true });
await whileTyping('Compact with a hook, which is given them all', () =>
  Promise.all([host.jobEnded('done'), api.compaction.start({ conversation })]),
);

const part = await api.turns.fork({ conversation, entry: await host.promptAt(DELETED_MESSAGES - 2) });
add('Delete 10,000 beside them for good', await host.purge(part));
await whileTyping('Fork all 200,000', () => api.turns.fork({ conversation }));

const importer = await new Host('short').start();
add(
  'Import them',
  await importer.whileTyping(async () => Array.fromAsync(await importer.api.imports.run({ paths: [exported] }))),
);
await Promise.all([host.stop(), importer.stop()]);
printTable(rows);
