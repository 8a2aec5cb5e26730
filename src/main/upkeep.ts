import type { Services } from './services.ts';
import { purgeSome } from './store/purge.ts';

const WATCH_MS = 1000;

/** The engine's chores between calls. */
export class Upkeep {
  readonly #services: Services;
  readonly #watch: NodeJS.Timeout;
  #nextBatch: NodeJS.Immediate | undefined;

  /** Watches for what other processes change: the database, through a command, and the settings, by hand. */
  constructor(services: Services) {
    this.#services = services;
    const { store, settings, events } = services;
    let seen = store.dataVersion();
    this.#watch = setInterval(() => {
      settings.read();
      const version = store.dataVersion();
      if (version !== seen) events.publish({ type: 'reset' });
      seen = version;
    }, WATCH_MS).unref();
    this.purge();
  }

  /** Takes deleted text out of the file, a batch at a time. */
  purge(): void {
    this.#nextBatch ??= setImmediate(() => {
      this.#nextBatch = undefined;
      try {
        if (purgeSome(this.#services.store.sql)) this.purge();
      } catch {
        // It stays marked as deleted, and the next launch goes on.
      }
    });
  }

  close(): void {
    clearInterval(this.#watch);
    clearImmediate(this.#nextBatch);
  }
}
