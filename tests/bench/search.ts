import { inputMessage } from '../../src/main/history/items.ts';
// Times search, through its thread, against a bare ranked FTS5 query in 200,000 messages. See docs/performance.md.
//
//   npm run bench -- search
import { systemClock } from '../../src/main/runtime/clock.ts';
import { Searcher } from '../../src/main/search/searcher.ts';
import { openStore } from '../../src/main/store/store.ts';
import { scratchFolder } from './corpus.ts';
import { Prose, wordOfRank } from './prose.ts';
import { atMost, median, ms, printTable, timed } from './report.ts';

const CONVERSATIONS = 2000;
/** Each conversation has this many, and adds ten to a long one that grows all the while. */
const MESSAGES = 90;

const folder = scratchFolder();
const store = openStore(folder, 'host');
const searcher = new Searcher(folder, systemClock);
const prose = new Prose(1);
const long = store.conversations.create(0).id;

function seedConversation() {
  const { id } = store.conversations.create(0, { title: prose.words(4) });
  for (let index = 0; index < MESSAGES + 10; index++) {
    store.entries.add(index < MESSAGES ? id : long, {
      item: inputMessage('user', prose.words(index % 2 ? 60 : 15)),
      createdAt: index,
    });
  }
  return id;
}

async function typical(work: () => unknown) {
  const times: number[] = [];
  for (let round = 0; round < 7; round++) times.push(await timed(work));
  return median(times);
}

const [short] = store.write(() => Array.from({ length: CONVERSATIONS }, seedConversation));
const bare = 'SELECT rowid FROM entry_index WHERE entry_index MATCH ? ORDER BY rank LIMIT 20';
const rows = [['Word', 'Bare', 'Everywhere', 'In a short conversation', 'In a long one']];
for (const [label, rank] of Object.entries({ Rare: 20_000, Ordinary: 100, Commonest: 0 })) {
  const query = wordOfRank(rank);
  const floor = await typical(() => store.sql.all(bare, `"${query}"`));
  const row = [label, ms(floor)];
  for (const conversation of [undefined, short, long])
    row.push(atMost(2 * floor + 20, await typical(() => searcher.search({ query, conversation, limit: 20 })), ms));
  rows.push(row);
}
await searcher.close();
store.close();
printTable(rows);
