import { once } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { type Problem, toProblem } from '../../shared/errors.ts';
import { type Store, openStore } from '../store/store.ts';
import type { Search } from './recall/sources.ts';
import { type SearchRequest, search } from './search.ts';

export type Question = { search: SearchRequest } | { recall: Search };
export type Answer = { found: unknown } | { problem: Problem };

async function find(store: Store, question: Question): Promise<unknown> {
  if ('search' in question) return search(store, question.search);
  const { findHits, quoteHits } = await import('./recall/sources.ts');
  return quoteHits(await findHits(store, question.recall), question.recall);
}

/** Answers each question on the port, over a connection of its own, until the port closes. */
export async function serveSearches({ dataFolder, port }: { dataFolder: string; port: MessagePort }): Promise<void> {
  const store = openStore(dataFolder, 'command');
  const send = (answer: Answer): void => port.postMessage(answer);
  port.on('message', (question: Question) => {
    find(store, question).then(
      (found) => send({ found }),
      (error: unknown) => send({ problem: toProblem(error) }),
    );
  });
  await once(port, 'close');
  store.close();
}
