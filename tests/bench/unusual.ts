// Watches the main thread on histories of unusual shapes. See docs/performance.md.
//
//   npm run bench -- unusual [WORD]   only the shapes whose names hold the word
import { randomBytes } from 'node:crypto';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { type Store, openStore } from '../../src/main/store/store.ts';
import { MAX_FILE_BYTES, MAX_TEXT_LENGTH } from '../../src/shared/limits.ts';
import { png } from '../engine/sample-files.ts';
import { act } from './actions.ts';
import { Host, STALL_HEADINGS, type Sample, stallCells } from './host.ts';
import { Prose } from './prose.ts';
import { ms, printTable } from './report.ts';

/** By their places in prose.ts. */
const [LATIN, CHINESE] = [0, 6];

interface Scene {
  store: Store;
  conversation: string;
  prose: Prose;
  ask(text?: string): number;
  answer(text?: string, parent?: number): number;
}

const repeat = (count: number, work: (index: number) => unknown) => Array.from({ length: count }, (_, at) => work(at));

/** Each adds to a conversation that has begun with one ordinary turn. Its last turn is the one that is deleted. */
const SHAPES: Record<string, (scene: Scene) => unknown> = {
  'A message of 4,000,000 characters'({ prose, ask, answer }) {
    ask(prose.words(MAX_TEXT_LENGTH / 4).slice(0, MAX_TEXT_LENGTH));
    answer();
  },
  'A turn of 2,000 tool calls'({ store, conversation, prose, ask, answer }) {
    ask();
    const add = (item) => store.entries.add(conversation, { item, createdAt: 0 });
    repeat(2000, (index) => add({ type: 'function_call', call_id: `c${index}`, name: 'look', arguments: '{}' }));
    repeat(2000, (index) => add({ type: 'function_call_output', call_id: `c${index}`, output: prose.words(30) }));
    answer();
  },
  '500 versions of a reply'({ ask, answer }) {
    const question = ask();
    repeat(500, () => answer(undefined, question));
  },
  '1,000 pins and 1,000 projects'({ store, conversation, prose, ask, answer }) {
    repeat(1000, (index) => {
      const text = prose.question();
      store.pins.add(conversation, { entry: ask(text), author: 'user', text });
      answer();
      store.projects.add({ id: `p${index}`, name: prose.words(3), instructions: prose.words(100) });
    });
  },
  '4,000 messages in Chinese'({ ask, answer }) {
    const chinese = new Prose(3, CHINESE);
    repeat(2000, () => (ask(chinese.question()), answer(chinese.words(120))));
  },
  'Five files of 20 MB'({ store, conversation, answer }) {
    const item = inputMessage('user', 'Here they are.');
    repeat(5, (index) => {
      const id = store.attachments.put(Buffer.alloc(MAX_FILE_BYTES, index + 1), 0);
      item.content.push({ type: 'attachment', id, name: 'a.pdf', mime: 'application/pdf', size: MAX_FILE_BYTES });
    });
    store.entries.add(conversation, { item, createdAt: 0 });
    answer();
  },
};

function seed(dataFolder: string, shape: (scene: Scene) => unknown) {
  const store = openStore(dataFolder, 'host');
  const prose = new Prose(2, LATIN);
  const conversation = store.conversations.create(0, { title: 'Unusual', model: 'gpt-6.1-sol' }).id;
  store.conversations.claimTitle(conversation);
  const ask = (text = prose.question()) =>
    store.entries.add(conversation, { item: inputMessage('user', text), createdAt: 0 });
  const answer = (text = prose.answer(), parent?: number) =>
    store.entries.add(conversation, { item: assistantMessage(text), parent, createdAt: 0 });
  store.write(() => (ask(), answer(), shape({ store, conversation, prose, ask, answer })));
  store.close();
  return conversation;
}

const rows = [['History', 'Work', 'Time', ...STALL_HEADINGS]];
const isWanted = (name: string) => name.includes(process.argv[2] ?? '');

function reporting(host: Host, name: string) {
  const add = (work: string, sample: Sample) => {
    rows.push([name, work, ms(sample.time), ...stallCells([sample])]);
    name = '';
  };
  return { add, time: async (work: string, run: () => unknown) => add(work, await host.measure(run)) };
}

async function start(name: string, shape: (scene: Scene) => unknown) {
  const host = new Host('short');
  const conversation = seed(host.dataFolder, shape);
  await host.start({ contextWindow: 922_000, compaction: { auto: false } });
  // Code that is loaded on first use is timed by `length`.
  for (const action of ['Open', 'Send', 'Inspector']) await act(host, action, 0);
  host.conversation = conversation;
  return { host, api: host.api, conversation, ...reporting(host, name) };
}

for (const name of Object.keys(SHAPES).filter(isWanted)) {
  const { host, api, conversation, add, time } = await start(name, SHAPES[name]);
  const { landmarks } = await api.reading.outline({ conversation, depth: Number.MAX_SAFE_INTEGER, older: 1, newer: 0 });
  const [{ entry }] = landmarks;
  const sidebar = { isArchive: false, closedProjects: [], now: Date.now(), from: 0, limit: 100 };
  let fork = '';

  await time('Open', () => Promise.all([host.open(), api.sidebar.page(sidebar)]));
  add('Inspect', await act(host, 'Inspector', 0));
  await time('Fork', async () => (fork = await api.turns.fork({ conversation })));
  await time('Delete the last turn', async () => {
    await api.turns.impact({ conversation, entry });
    await api.turns.delete({ conversation, entry });
  });
  await time('Undo that', () => api.turns.undoDelete({ conversation }));
  await time('Compact', () => Promise.all([host.jobEnded('done'), api.compaction.start({ conversation })]));
  add('A turn with recall', await act(host, 'A turn with recall', 0));
  add('Delete it and its fork for good', await host.purge(conversation, fork));
  await host.stop();
}

if (isWanted('Large input')) {
  const { host, api, conversation, time } = await start('Large input', () => {});
  for (const size of [5_000_000, MAX_FILE_BYTES]) {
    const file = new Blob([Buffer.concat([png(), randomBytes(size)], size)]);
    await time(`Attach ${size / 1e6} MB`, () => api.drafts.attach({ conversation, name: 'a.png', file }));
  }
  const prose = new Prose(4, LATIN);
  const texts = {
    '1,000,000 characters': prose.words(250_000).slice(0, 1e6),
    '200,000 of Chinese': new Prose(5, CHINESE).words(150_000).slice(0, 2e5),
  };
  for (const [label, text] of Object.entries(texts)) {
    host.sim.script('turn', { text: 'Noted.' });
    await time(`Send ${label}`, () => host.say(text));
  }
  await host.stop();
}
if (isWanted('Never compacted')) {
  const host = new Host('long');
  const store = openStore(host.dataFolder, 'host');
  store.sql.run('DELETE FROM checkpoint');
  store.close();
  const { api, conversation } = await host.start();
  const { add, time } = reporting(host, 'Never compacted, 200,000 messages');
  add('Open', await act(host, 'Open', 0));
  add('Inspect', await act(host, 'Inspector', 0));
  await time('Send, up to the estimate', () => host.turnEnded(() => api.chat.send({ conversation, text: 'Go on.' })));
  await time('Continue now', () => host.turnEnded(() => api.chat.choose({ conversation, choice: 'skip' })));
  add('A turn with recall', await act(host, 'A turn with recall', 0));
  await host.stop();
}
printTable(rows);
