import { createInterface } from 'node:readline';
import { styleText } from 'node:util';
import { parseQuery } from '../../../shared/query.ts';
import { rankForRecall } from '../../search/recall.ts';
import { searchMessages } from '../../search/search.ts';
import { snippetOf } from '../../search/snippet.ts';
import { readFoundMessage } from '../../store/search.ts';
import { openStore } from '../../store/store.ts';
import { findDataFolder } from '../installation.ts';
import { type Invocation, UsageError } from './invocation.ts';
import { forTerminal } from './terminal.ts';

interface Result {
  conversation: string;
  entry: number;
  text: string;
}

export async function run({ options, operands }: Invocation): Promise<void> {
  const { conversation, limit: typedLimit = '20' } = options as { conversation?: string; limit?: string };
  if (!/^[1-9]\d{0,8}$/.test(typedLimit)) throw new UsageError('--limit takes a whole number from 1 to 999999999.');
  if (options.recall && conversation === undefined) throw new UsageError('--recall needs --conversation.');
  const limit = Number(typedLimit);
  const store = openStore(findDataFolder(), 'command');
  if (conversation !== undefined) store.conversations.get(conversation);
  const find = async (query: string): Promise<Result[]> =>
    options.recall && conversation !== undefined
      ? (await rankForRecall(store, { conversation, query, limit })).map(({ entry }) =>
          readFoundMessage(store.sql, entry),
        )
      : searchMessages(store, { conversation, query, limit });

  const typed = operands.join(' ');
  for await (const query of typed === '-' ? createInterface({ input: process.stdin, crlfDelay: Infinity }) : [typed]) {
    const results = await find(query);
    if (options.json) process.stdout.write(`${JSON.stringify(results, ['conversation', 'entry', 'text'])}\n`);
    else if (results.length === 0) console.error('No message matches.');
    else process.stdout.write(results.map((result) => describe(result, query)).join(''));
  }
  store.close();
}

function describe({ conversation, entry, text }: Result, query: string): string {
  const runs = snippetOf(text, parseQuery(query)).map(forTerminal);
  const snippet = runs.map((piece, index) => (index % 2 ? styleText('bold', piece) : piece)).join('');
  return `${conversation}  ${String(entry).padStart(6)}  ${snippet}\n`;
}
