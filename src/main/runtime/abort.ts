/** Stops waiting without stopping the work, which others may share. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort, { once: true });
    if (signal?.aborted) onAbort();
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', onAbort));
  });
}
