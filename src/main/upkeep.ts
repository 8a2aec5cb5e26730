import { UNDO_LAPSE_MS } from '../shared/limits.ts';
import type { Services } from './services.ts';
import { isPurgeOwed, purgeSome } from './store/purge.ts';

const WATCH_MS = 1000;
/** How long quitting may spend on what was deleted a moment before. */
const LAST_PURGE_MS = 500;

/** The engine's chores between calls. */
export class Upkeep {
  readonly #services: Services;
  readonly #watch: NodeJS.Timeout;
  readonly #lapses = new Map<string, () => void>();
  #nextBatch: NodeJS.Immediate | undefined;

  /** Watches for what other processes change: the database, through a command, and the settings, by hand. */
  constructor(services: Services) {
    this.#services = services;
    const { store, settings, events } = services;
    let seen = store.dataVersion();
    this.#watch = setInterval(() => {
      try {
        settings.read();
        if (isPurgeOwed(store.sql)) this.purge();
        const version = store.dataVersion();
        if (version !== seen) events.publish({ type: 'reset' });
        seen = version;
      } catch {
        // The next call meets the same fault, and has someone to tell.
      }
    }, WATCH_MS).unref();
    this.purge();
  }

  /** Purges a deleted conversation once the time to undo is up. Deleting it anew starts that time again. */
  purgeAfterLapse(conversation: string): void {
    const { store, clock } = this.#services;
    this.#lapses.get(conversation)?.();
    const callOff = clock.after(UNDO_LAPSE_MS, () => {
      this.#lapses.delete(conversation);
      try {
        store.conversations.lapseDeleted(conversation);
        this.purge();
      } catch {
        // It stays hidden until the disk takes the change.
        this.purgeAfterLapse(conversation);
      }
    });
    this.#lapses.set(conversation, callOff);
  }

  /** Takes deleted text out of the file, a batch at a time. */
  purge(): void {
    this.#nextBatch ??= setImmediate(() => {
      this.#nextBatch = undefined;
      try {
        if (purgeSome(this.#services.store.sql)) this.purge();
      } catch {
        // It stays marked as deleted, and the watch tries again.
      }
    });
  }

  close(): void {
    for (const callOff of this.#lapses.values()) callOff();
    clearInterval(this.#watch);
    clearImmediate(this.#nextBatch);
    const { conversations, sql } = this.#services.store;
    const deadline = performance.now() + LAST_PURGE_MS;
    try {
      if (this.#lapses.size === 0 && !isPurgeOwed(sql)) return;
      conversations.lapseDeleted();
      while (purgeSome(sql) && performance.now() < deadline);
    } catch {
      // The next launch goes on.
    }
  }
}
