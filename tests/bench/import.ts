// Imports a generated ChatGPT export while another process writes, as the app would. See docs/performance.md.
//
//   npm run bench -- import [--mb 500]          many conversations
//   npm run bench -- import --messages 200000   one long one
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Database from 'better-sqlite3';
import { inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { splitObjects } from '../../src/main/transfer/import/split.ts';
import { runInWorker } from '../../src/main/workers/run.ts';
import { MB } from '../../src/shared/limits.ts';
import { scratchFolder } from './corpus.ts';
import { Prose } from './prose.ts';
import { atMost, mb, ms, printTable, times } from './report.ts';

const BUDGET = { peakBytes: 400e6, ratio: 3, waitMs: 50 };
const { values, positionals } = parseArgs({
  options: { mb: { type: 'string', default: '500' }, messages: { type: 'string' } },
  allowPositionals: true,
});

const prose = new Prose(1);
const { random } = prose;
/** About that many. */
const words = (count: number) => prose.words(Math.ceil(count * (0.5 + random())));

/** With the fields that a real export has around each text. */
function conversation(length: number, replyWords: number) {
  const ids = Array.from({ length }, () => crypto.randomUUID());
  const time = 1_700_000_000 + random() * 1e7;
  const nodes = ids.map((id, index) => {
    const message = {
      id,
      author: { role: index % 2 ? 'assistant' : 'user', name: null, metadata: {} },
      create_time: time + index,
      update_time: null,
      content: { content_type: 'text', parts: [words(index % 2 ? replyWords : 30)] },
      status: 'finished_successfully',
      end_turn: true,
      weight: 1,
      metadata: { model_slug: 'gpt-4o', request_id: id, citations: [], content_references: [] },
      recipient: 'all',
    };
    return [id, { id, message, parent: ids[index - 1] ?? null, children: ids.slice(index + 1, index + 2) }];
  });
  const mapping = Object.fromEntries(nodes);
  return JSON.stringify({ id: ids[0], title: words(4), create_time: time, mapping, current_node: ids.at(-1) });
}

function generate(path: string) {
  if (values.messages) return appendFileSync(path, conversation(Number(values.messages), 60));
  for (let size = 0; size < Number(values.mb) * MB;) {
    const text = (size ? ',' : '[') + conversation(2 * Math.floor(200 ** random()), 250);
    appendFileSync(path, text);
    size += text.length;
  }
  appendFileSync(path, ']');
}

/** Times only `JSON.parse` and the insertions, which share one transaction. */
async function bare(path: string, folder: string) {
  const db = new Database(join(folder, 'bare.db'));
  db.exec('CREATE VIRTUAL TABLE texts USING fts5 (text); BEGIN');
  const insert = db.prepare('INSERT INTO texts VALUES (?)');
  let total = 0;
  const timed = (work) => {
    const start = performance.now();
    work();
    total += performance.now() - start;
  };
  for await (const bytes of splitObjects(createReadStream(path))) {
    const json = bytes.toString();
    timed(() => {
      const { mapping } = JSON.parse(json);
      for (const id in mapping) insert.run(mapping[id].message.content.parts[0]);
    });
  }
  timed(() => db.exec('COMMIT'));
  db.close();
  return total;
}

/** Each step has a process of its own, so that the peak is that of the import alone. */
const STEPS = {
  generate,
  bare,
  async import(path: string, dataFolder: string) {
    const start = performance.now();
    const report = await runInWorker('import', { dataFolder, paths: [path] });
    return { ...report, time: performance.now() - start, peakBytes: process.resourceUsage().maxRSS * 1024 };
  },
};

async function measure(folder: string) {
  const step = async (name: string) => {
    const child = fork(import.meta.filename, [...process.argv.slice(2), name, folder]);
    const [[{ result }]] = await Promise.all([once(child, 'message'), once(child, 'exit')]);
    return result;
  };
  await step('generate');
  const bareMs = await step('bare');
  const store = openStore(folder, 'host');
  const { id } = store.conversations.create(0);
  const waits: number[] = [];
  const writes: number[] = [];
  const writing = setInterval(() => {
    const start = performance.now();
    store.write(() => {
      waits.push(performance.now() - start);
      store.entries.add(id, { item: inputMessage('user', words(30)), createdAt: 0 });
    });
    writes.push(performance.now() - start);
  }, 250);
  const { added, messages, skipped, time, peakBytes } = await step('import');
  clearInterval(writing);
  store.close();

  if (skipped.length > 0) throw new Error(`The import skipped ${JSON.stringify(skipped)}`);
  // One conversation is held whole, so the budgets for an export do not apply to it.
  const budget = values.messages ? { ...BUDGET, peakBytes: Infinity, ratio: Infinity } : BUDGET;
  printTable([
    ['Conversations', 'Messages', 'Import', 'Bare', 'Ratio', 'Peak memory', 'Longest wait', 'Longest write'],
    [
      ...[added, messages].map((count) => count.toLocaleString('en')),
      ...[time, bareMs].map(ms),
      atMost(budget.ratio, time / bareMs, times),
      atMost(budget.peakBytes, peakBytes, mb),
      ...[waits, writes].map((each) => atMost(budget.waitMs, Math.max(...each), ms)),
    ],
  ]);
}

const [name, given] = positionals;
if (name) {
  process.send({ result: await STEPS[name](join(given, 'conversations.json'), given) });
} else {
  await measure(scratchFolder());
}
