import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../../shared/errors.ts';
import type { TaskMessage, TaskName } from './run.ts';

/** Each is a function of its input and `TaskOptions`. A thread loads only the code of its own task. */
export const TASKS = {
  document: async () => (await import('../files/document.ts')).readDocument,
  import: async () => (await import('../transfer/import/run.ts')).runImport,
  search: async () => (await import('../search/serve.ts')).serveSearches,
  export: async () => (await import('../transfer/tasks.ts')).runExport,
  transcript: async () => (await import('../transfer/tasks.ts')).runTranscript,
  snapshot: async () => (await import('../transfer/tasks.ts')).runSnapshot,
  stage: async () => (await import('../transfer/tasks.ts')).runStage,
  replace: async () => (await import('../store/restore.ts')).replaceDatabase,
};

const { name, input } = workerData as { name: TaskName; input: never };
const send = (message: TaskMessage): void => parentPort?.postMessage(message);
const controller = new AbortController();
parentPort?.once('message', () => controller.abort());

// Not a top-level await: in the bundle, a task's chunk may import this one, and each would wait for the other.
void TASKS[name]()
  .then((task): unknown =>
    task(input, { signal: controller.signal, onProgress: (progress: unknown) => send({ progress }) }),
  )
  .then((result) => send({ result }))
  .catch((error: unknown) => send({ problem: toProblem(error) }))
  .finally(() => parentPort?.unref());
