import { setImmediate as nextTask } from 'node:timers/promises';

const SLICE_MS = 8;

/** Like `map`, but it gives the main thread back every few milliseconds. */
export async function mapInSlices<T, R>(
  values: readonly T[],
  work: (value: T) => R,
  signal?: AbortSignal,
): Promise<R[]> {
  const results: R[] = [];
  let deadline = performance.now() + SLICE_MS;
  for (const value of values) {
    if (performance.now() > deadline) {
      await nextTask(undefined, { signal });
      deadline = performance.now() + SLICE_MS;
    }
    results.push(work(value));
  }
  return results;
}
