// Measures recall. With LoCoMo files, its quality; with none, its speed. See docs/recall.md.
//
//   npm run bench -- recall [--check] [FILE.json...]
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { systemClock } from '../../src/main/runtime/clock.ts';
import { rankForRecall } from '../../src/main/search/recall.ts';
import { WEIGHTS } from '../../src/main/search/recall/rank.ts';
import { Searcher } from '../../src/main/search/searcher.ts';
import { openStore } from '../../src/main/store/store.ts';
import { recallTool } from '../../src/main/tools/recall.ts';
import { scratchFolder } from './corpus.ts';
import { Prose } from './prose.ts';
import { atMost, median, ms, printTable, timed } from './report.ts';

const BUDGET_MS = 100;

const { values, positionals: files } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
const folder = scratchFolder();
const store = openStore(folder, 'host');
const mean = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0) / numbers.length;

function add(conversation: string, isUser: boolean, text: string, createdAt: number) {
  return store.entries.add(conversation, {
    item: isUser ? inputMessage('user', text) : assistantMessage(text),
    createdAt,
  });
}

/** Stores a conversation, and gives its answerable questions with the entries that are their evidence. */
function load(file: string) {
  const sample = JSON.parse(readFileSync(file, 'utf8'));
  const chat = sample.conversation ?? sample;
  const conversation = store.conversations.create(0).id;
  const entries = new Map<string, number>();
  for (let n = 1; chat[`session_${n}`]; n++) {
    const start = Date.parse(`${chat[`session_${n}_date_time`].split(' on ')[1]} 12:00 UTC`);
    for (const [index, { dia_id, speaker, text }] of chat[`session_${n}`].entries()) {
      entries.set(dia_id, add(conversation, speaker === chat.speaker_a, `${speaker}: ${text}`, start + index * 1000));
    }
  }
  return sample.qa
    .filter(({ category }) => category !== 5)
    .map(({ question, evidence = [] }) => ({
      conversation,
      query: question,
      wanted: evidence.flatMap((id) => entries.get(id) ?? []),
    }))
    .filter(({ wanted }) => wanted.length > 0);
}

async function measureQuality() {
  const chats = store.write(() => files.map(load));
  const scoreOne = async ({ wanted, ...question }, weights) => {
    const hits = await rankForRecall(store, { ...question, limit: 10 }, weights);
    return mean(wanted.map((id) => Number(hits.some(({ entry }) => entry === id))));
  };
  const score = (weights): Promise<number[][]> =>
    Array.fromAsync(chats, (questions) => Array.fromAsync(questions, (question) => scoreOne(question, weights)));
  const show = (label: string, scores: number[][]) =>
    console.log(mean(scores.flat()).toFixed(3), `(${scores.map((each) => mean(each).toFixed(3)).join(' ')})`, label);
  const shipped = await score(WEIGHTS);
  show(`evidence recall at 10, ${shipped.flat().length} questions`, shipped);
  if (!values.check) return;

  const trials = [shipped];
  for (const [name, weight] of Object.entries(WEIGHTS)) {
    for (const factor of [0, 1.5]) {
      trials.push(await score({ ...WEIGHTS, [name]: weight * factor }));
      show(`${name} × ${factor}`, trials.at(-1)!);
    }
  }
  const heldOut = chats.map((_, held) => {
    const onOthers = (trial: number[][]) => mean(trial.toSpliced(held, 1).flat());
    return trials.toSorted((a, b) => onOthers(b) - onOthers(a))[0]![held]!;
  });
  show('each conversation, with the trial that is best on the others', heldOut);
}

/** Times the whole tool call. Words follow Zipf's law, and two other conversations of the same size grow alongside. */
async function measureSpeed() {
  const prose = new Prose(1);
  const words = prose.words.bind(prose);
  const conversations = [0, 1, 2].map(() => store.conversations.create(0).id);
  store.write(() => {
    for (let index = 0; index < 20_000; index++) {
      const time = Date.UTC(2025, 0, 1 + index / 40, 12, index % 40);
      for (const id of conversations) add(id, index % 2 === 0, words(index % 2 ? 250 : 30), time);
    }
  });
  const kinds = {
    'Three rare words': () => words(3, 3000),
    'Six ordinary words': () => words(6, 50),
    'Twelve words, the commonest too, and a month': () => `${words(12)} in March`,
  };
  const tool = recallTool(store, systemClock, new Searcher(folder, systemClock));
  const turn = {
    conversation: conversations[0]!,
    identity: null,
    window: 272_000,
    signal: new AbortController().signal,
  };
  const rows = [['Query', 'Median', 'Slowest']];
  for (const [label, query] of Object.entries(kinds)) {
    const times: number[] = [];
    for (let round = 0; round < 21; round++) times.push(await timed(() => tool.run({ query: query() }, turn)));
    rows.push([label, ms(median(times)), atMost(BUDGET_MS, Math.max(...times), ms)]);
  }
  printTable(rows);
}

if (files.length > 0) await measureQuality();
else await measureSpeed();
store.close();
