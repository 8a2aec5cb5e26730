// Times search, through its thread, against a bare ranked FTS5 query in 200,000 messages. See docs/search.md.
//
//   npm run bench -- search
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock } from '../../src/main/clock.ts';
import { inputMessage } from '../../src/main/history/items.ts';
import { Searcher } from '../../src/main/search/searcher.ts';
import { openStore } from '../../src/main/store/store.ts';

const CONVERSATIONS = 2000;
/** Each conversation has this many, and adds ten to a long one that grows all the while. */
const MESSAGES = 90;
const VOCABULARY = 30_000;

const folder = mkdtempSync(join(tmpdir(), 'pleat-search-'));
const store = openStore(folder, 'host');
const searcher = new Searcher(folder, systemClock);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const vocabulary = Array.from({ length: VOCABULARY }, (_, rank) => (((rank + 1) * 2654435761) % 36 ** 5).toString(36));
/** They follow Zipf's law. */
const words = (count: number) =>
  Array.from({ length: count }, () => vocabulary[Math.floor(VOCABULARY ** random()) - 1]).join(' ');

const long = store.conversations.create(0).id;

function seedConversation() {
  const { id } = store.conversations.create(0, { title: words(4) });
  for (let index = 0; index < MESSAGES + 10; index++) {
    store.entries.add(index < MESSAGES ? id : long, {
      item: inputMessage('user', words(index % 2 ? 60 : 15)),
      createdAt: index,
    });
  }
  return id;
}

async function median(work: () => unknown) {
  const times: number[] = [];
  for (let round = 0; round < 7; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[3]!;
}

try {
  const conversations = store.write(() => Array.from({ length: CONVERSATIONS }, seedConversation));
  const bare = 'SELECT rowid FROM entry_index WHERE entry_index MATCH ? ORDER BY rank LIMIT 20';
  const queries = { rare: vocabulary[20_000], ordinary: vocabulary[100], commonest: vocabulary[0] };
  for (const [label, query] of Object.entries(queries)) {
    const floor = await median(() => store.sql.all(bare, `"${query}"`));
    for (const [scope, conversation] of Object.entries({
      all: undefined,
      'a short one': conversations[0],
      'a long one': long,
    })) {
      const time = await median(() => searcher.search({ query, conversation, limit: 20 }));
      const isSlow = time > 2 * floor + 20;
      if (isSlow) process.exitCode = 1;
      const figures = `${time.toFixed(1)} ms, bare ${floor.toFixed(1)} ms${isSlow ? ': too slow' : ''}`;
      console.log(`${label} word in ${scope}: ${figures}`);
    }
  }
} finally {
  await searcher.close();
  store.close();
  rmSync(folder, { recursive: true });
}
