import type { Clock } from '../../src/main/runtime/clock.ts';

/** Time moves only when a test moves it. */
export class TestClock implements Clock {
  #now = new Date(2027, 0, 4, 9).getTime();
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  now() {
    return this.#now;
  }

  after(ms: number, callback: () => void) {
    const timer = { at: this.#now + ms, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** As when the computer sleeps: the time of day moves on, and timers stand still. */
  sleep(ms: number) {
    this.#now += ms;
    for (const timer of this.#timers) timer.at += ms;
  }

  advance(ms: number) {
    const end = this.#now + ms;
    for (;;) {
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#now = next.at;
      next.callback();
    }
    this.#now = end;
  }
}
