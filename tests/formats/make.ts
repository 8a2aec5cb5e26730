// `npm run fixture`: has the real engine write a small database of today's format, and saves it with its dump.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { openRig } from '../engine/rig.ts';
import { pdf, png } from '../engine/sample-files.ts';
import { databaseOf, dump, dumpOf } from './fixture.ts';

const rig = await openRig({ account: 'none' });
const { api, sim } = rig;
await api.accounts.addKey({ key: sim.apiKey, baseUrl: sim.apiUrl });

async function create(title: string, options = {}) {
  const conversation = await rig.create(options);
  await api.conversations.update({ conversation, changes: { title } });
  return conversation;
}

async function say(conversation: string, text: string, more = {}) {
  rig.clock.advance(60_000);
  await api.chat.send({ conversation, text, ...more });
  assert.equal((await rig.replyEnded(conversation)).failure, null);
  return (await rig.messages(conversation)).at(-2).id;
}

/** After a long reply, so that there is room to gain. */
async function compact(conversation: string, strategy: string) {
  sim.script('turn', { text: 'Wool keeps warm when wet. '.repeat(120) });
  await say(conversation, `Tell me about wool (${strategy}).`);
  assert.equal((await rig.compact(conversation, { strategy })).status, 'done');
}

const attach = async (conversation: string, name: string, content) =>
  (await api.drafts.attach({ conversation, name, file: new Blob([content]) })).key;

const { id: project } = await api.projects.create({ name: 'Travel', instructions: 'Use metric units.' });
const trip = await create('Trip to 京都', { project, instructions: 'Be brief.' });
await api.sidebar.file({ conversation: trip, changes: { isStarred: true } });
await say(trip, 'Remember: my locker is 4711.');
const edited = await say(trip, 'Shall we take the ferry?');
await say(trip, 'Shall we take the sleeper?', { replacing: edited });
await api.chat.retry({ conversation: trip });
await rig.replyEnded(trip);
const pinned = await say(trip, '京都の紅葉はいつですか？ 서울에서 출발합니다. Café 🍁');
await api.pins.add({ conversation: trip, entry: pinned });
await api.pins.saveNote({ conversation: trip, text: 'No flights.' });
const deleted = await say(trip, 'The door code is xylophone.');
const files = [await attach(trip, 'map.png', png()), await attach(trip, 'fares.pdf', pdf(['Fares rose']))];
await say(trip, 'Here are the papers.', { files });
await api.turns.delete({ conversation: trip, entry: deleted });
rig.clock.advance(UNDO_LAPSE_MS);
await compact(trip, 'v2');
await compact(trip, 'v1');
await say(trip, 'Thank you.');
await attach(trip, 'packing.txt', 'Socks');
await api.drafts.save({ conversation: trip, text: 'A thought for later' });

const notes = await create('Notes');
await say(notes, 'Remember: my dog is Rex.');
await compact(notes, 'summary');
const [{ id: checkpoint }] = await api.inspector.checkpoints({ conversation: notes });
await api.compaction.editSummary({ conversation: notes, checkpoint, text: 'The user said: my dog is Rex.' });
await compact(notes, 'fresh');
await api.compaction.undo({ conversation: notes });
await api.sidebar.file({ conversation: notes, changes: { isArchived: true } });

await rig.restart();
const format = MIGRATIONS.length;
writeFileSync(dumpOf(format), `${JSON.stringify(await dump(rig), null, 2)}\n`);
await rig.quit();
rmSync(databaseOf(format), { force: true });
rig.store.sql.run('VACUUM INTO ?', databaseOf(format));
await rig.close();

// A user's database has never been vacuumed out of this mode.
const copy = new Database(databaseOf(format));
copy.pragma('journal_mode = WAL');
copy.close();
