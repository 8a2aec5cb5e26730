import { once } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { type Problem, toProblem } from '../../shared/errors.ts';
import { openStore } from '../store/store.ts';
import { type Found, type SearchRequest, search } from './search.ts';

export type Answer = { found: Found } | { problem: Problem };

/** Answers each request on the port, over a connection of its own, until the port closes. */
export async function serveSearches({ dataFolder, port }: { dataFolder: string; port: MessagePort }): Promise<void> {
  const store = openStore(dataFolder, 'command');
  const answer = (request: SearchRequest): Answer => {
    try {
      return { found: search(store, request) };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  };
  port.on('message', (request: SearchRequest) => port.postMessage(answer(request)));
  await once(port, 'close');
  store.close();
}
