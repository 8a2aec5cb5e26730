import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { fromProblem } from '../../shared/errors.ts';
import type { Source } from '../../shared/recall.ts';
import { Serial } from '../../shared/serial.ts';
import type { Clock } from '../runtime/clock.ts';
import { runInWorker } from '../workers/run.ts';
import type { Search } from './recall/sources.ts';
import type { Found, SearchRequest } from './search.ts';
import type { Answer, Question } from './serve.ts';

const IDLE_MS = 60_000;

interface Thread {
  port: MessagePort;
  ended: Promise<unknown>;
}

/** Runs searches, the user's and the model's, one at a time in a thread that starts on first use and ends when idle. */
export class Searcher {
  readonly #dataFolder: string;
  readonly #clock: Clock;
  #thread: Thread | null = null;
  readonly #serial = new Serial();
  #callOffRest: (() => void) | undefined;

  constructor(dataFolder: string, clock: Clock) {
    this.#dataFolder = dataFolder;
    this.#clock = clock;
  }

  search(search: SearchRequest, signal?: AbortSignal): Promise<Found> {
    return this.#find({ search }, signal);
  }

  recall(recall: Search, signal: AbortSignal): Promise<Source[]> {
    return this.#find({ recall }, signal);
  }

  /** Ends the thread after the searches asked for so far. A later search starts another. */
  close(): Promise<void> {
    return this.#serial.run(async () => {
      this.#callOffRest?.();
      this.#thread?.port.close();
      await this.#thread?.ended;
    });
  }

  /** A search that is aborted while it waits its turn never runs, so fast typing builds no backlog. */
  #find<T>(question: Question, signal: AbortSignal | undefined): Promise<T> {
    return this.#serial.run(async () => {
      signal?.throwIfAborted();
      this.#callOffRest?.();
      this.#callOffRest = this.#clock.after(IDLE_MS, () => void this.close());
      const answer = await this.#ask(question);
      if ('found' in answer) return answer.found as T;
      throw fromProblem(answer.problem);
    });
  }

  #ask(question: Question): Promise<Answer> {
    const { port, ended } = (this.#thread ??= this.#start());
    return new Promise((resolve, reject) => {
      port.once('message', resolve);
      void ended.then(reject);
      port.postMessage(question);
    });
  }

  #start(): Thread {
    const { port1, port2 } = new MessageChannel();
    const ended = runInWorker('search', { dataFolder: this.#dataFolder, port: port2 })
      .catch((error: unknown) => error)
      .finally(() => (this.#thread = null));
    return { port: port1, ended };
  }
}
