export interface Gate<Held> {
  /** Resolves once something waits at the gate. */
  reached: Promise<Held>;
  release: () => void;
}

export interface Gatekeeper<Held> {
  gate: Gate<Held>;
  /** Announces the arrival, then waits for the release or for the connection to close. */
  wait: (held: Held, closed: Promise<unknown>) => Promise<void>;
}

export function createGate<Held>(): Gatekeeper<Held> {
  const reached = Promise.withResolvers<Held>();
  const released = Promise.withResolvers<void>();
  return {
    gate: { reached: reached.promise, release: () => released.resolve() },
    async wait(held, closed) {
      reached.resolve(held);
      await Promise.race([released.promise, closed]);
    },
  };
}
