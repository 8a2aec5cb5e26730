import { extname, join } from 'node:path';
import { MessagePort, Worker } from 'node:worker_threads';
import { type Problem, fromProblem } from '../../shared/errors.ts';
import type { TASKS } from './worker.ts';

export interface TaskOptions<Progress> {
  /** Reaches the task as its own signal, once it yields. The task decides whether to throw or to return what it has. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Only for a task that never opens the database: past either limit, its thread is ended on the spot. */
interface Limits {
  ms: number;
  bytes: number;
}

export class OverLimit extends Error {}

const WATCH_MS = 50;

export type TaskName = keyof typeof TASKS;
export type TaskMessage = { progress: unknown } | { result: unknown } | { problem: Problem };
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

/** The thread's code lies beside this file, in the sources and in the bundle alike. */
const ENTRY = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** Runs one of `TASKS` in a thread of its own. It settles when the thread has ended, and so has closed its files. */
export function runInWorker<Name extends TaskName>(
  name: Name,
  input: Parameters<Task<Name>>[0],
  options?: Partial<Parameters<Task<Name>>[1]>,
  limits?: Limits,
): Promise<Awaited<ReturnType<Task<Name>>>> {
  const { signal, onProgress } = (options ?? {}) as Partial<TaskOptions<never>>;
  return new Promise((resolve, reject) => {
    const transferList = Object.values(input as object).filter((value) => value instanceof MessagePort);
    // Left alone, V8 lets short-lived garbage grow past 100 MB.
    const resourceLimits = { maxYoungGenerationSizeMb: 24 };
    const worker = new Worker(ENTRY, { workerData: { name, input }, transferList, resourceLimits });
    // Terminating a thread that is inside SQLite can take the process down, so it is asked to stop.
    const abort = (): void => worker.postMessage('abort');
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    let settle = (): void => reject(new Error(`The ${name} thread ended without a result`));
    worker.on('message', (message: TaskMessage) => {
      if ('progress' in message) onProgress?.(message.progress as never);
      else if ('result' in message) settle = () => resolve(message.result as never);
      else settle = () => reject(fromProblem(message.problem));
    });
    worker.on('error', (error) => (settle = () => reject(error)));
    if (limits) enforce(worker, limits, () => (settle = () => reject(new OverLimit())));
    worker.on('exit', () => {
      signal?.removeEventListener('abort', abort);
      settle();
    });
  });
}

/** A thread's own heap limit leaves out buffers, which is where a file inflates, so the process's growth is watched. */
function enforce(worker: Worker, { ms, bytes }: Limits, onExcess: () => void): void {
  const deadline = performance.now() + ms;
  const ceiling = process.memoryUsage.rss() + bytes;
  const watch = setInterval(() => {
    if (performance.now() < deadline && process.memoryUsage.rss() < ceiling) return;
    onExcess();
    void worker.terminate();
  }, WATCH_MS);
  worker.once('exit', () => clearInterval(watch));
}
