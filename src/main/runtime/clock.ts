/** The engine is handed its time, so that tests need not wait for it. */
export interface Clock {
  now(): number;
  /** Calls back once after the delay. Returns a function that calls it off. */
  after(ms: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const onAbort = (): void => {
      callOff();
      reject(signal.reason);
    };
    const callOff = clock.after(ms, () => {
      signal.removeEventListener('abort', onAbort);
      resolve();
    });
    signal.addEventListener('abort', onAbort, { once: true });
  });
}

/** Returns a function that stops the calls. */
export function every(clock: Clock, ms: number, callback: () => void): () => void {
  const tick = (): void => {
    callOff = clock.after(ms, tick);
    callback();
  };
  let callOff = clock.after(ms, tick);
  return () => callOff();
}
