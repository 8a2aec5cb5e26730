import { setImmediate as nextTask } from 'node:timers/promises';

const SLICE_MS = 8;

/** All sliced work shares it, or loops that follow one another would add up to a long task. */
let deadline: number | undefined;

function isSliceOver(): boolean {
  if (deadline === undefined) {
    deadline = performance.now() + SLICE_MS;
    setImmediate(() => (deadline = undefined));
  }
  return performance.now() > deadline;
}

/** Like `map`, but it gives the main thread back every few milliseconds. */
export async function mapInSlices<T, R>(
  values: readonly T[],
  work: (value: T) => R,
  signal?: AbortSignal,
): Promise<R[]> {
  const results: R[] = [];
  for (const value of values) {
    if (isSliceOver()) await nextTask(undefined, { signal });
    results.push(work(value));
  }
  return results;
}
