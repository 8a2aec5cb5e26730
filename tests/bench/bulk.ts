// Times the work that grows with a conversation or its window, and watches the main thread. See docs/performance.md.
//
//   npm run bench -- bulk
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { openStore } from '../../src/main/store/store.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { act } from './actions.ts';
import { Host, STALL_HEADINGS, type Sample, stallCells } from './host.ts';
import { median, ms, printTable } from './report.ts';

const TYPING_MS = 250;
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
const store = openStore(dataFolder, 'command');

/** Meanwhile the user types, so the app must get its turns to write. */
async function whileTyping(label: string, work: Parameters<Host['measure']>[0]) {
  const typing = setInterval(() => api.drafts.save({ conversation, text: String(Date.now()) }), TYPING_MS);
  add(label, await host.measure(work));
  clearInterval(typing);
}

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
await api.conversations.delete({ conversation: part });
await delay(UNDO_LAPSE_MS - 100);
await whileTyping('Delete 10,000 beside them for good', async () => {
  while (store.sql.value('SELECT 1 FROM conversation WHERE id = ?', part)) await delay(20);
  await host.open();
});
await whileTyping('Fork all 200,000', () => api.turns.fork({ conversation }));
store.close();

const importer = await new Host('short').start();
const typing = setInterval(() => importer.api.drafts.save({ conversation: null, text: `${Date.now()}` }), TYPING_MS);
add(
  'Import them',
  await importer.measure(async () => Array.fromAsync(await importer.api.imports.run({ paths: [exported] }))),
);
clearInterval(typing);
await Promise.all([host.stop(), importer.stop()]);
printTable(rows);
