import { setImmediate, setTimeout } from 'node:timers/promises';
import { hasCode } from '../../../shared/errors.ts';
import { MB } from '../../../shared/limits.ts';
import { idOf } from '../../store/attachments.ts';
import { createHidden, discardHidden, releaseHolder } from '../../store/importing.ts';
import { purgeSome } from '../../store/purge.ts';
import type { Store } from '../../store/store.ts';
import type { ImportedConversation } from '../imported.ts';
import { Merge } from './merge.ts';
import type { Reporter } from './reporter.ts';

/** A blocked writer tries again each millisecond, so a short gap lets it in. Files are read and parsed in the gaps. */
const WORK_MS = 9;
const GAP_MS = 3;
/** More than a batch can write. */
const BACKLOG_BYTES = MB;
const BACKLOG_STEPS = 200;
/** Whatever is left after this is hidden, and goes when the app is next open. */
const PURGE_MS = 1000;

interface Step {
  bytes: number;
  /** A change to a conversation that is already listed, once begun, is finished even after a cancel. */
  mustFinish?: boolean;
  source?: string;
  /** Returns false if the deadline came first. */
  write(deadline: number): boolean;
  /** Runs at the end of the batch, since these statements make the search index flush what it has gathered. */
  finish?(): void;
}

/** Writes in short transactions with gaps between, so that the app's own writes hardly wait. */
export class Writer {
  readonly #store: Store;
  readonly #reporter: Reporter;
  readonly #signal: AbortSignal;
  readonly #steps: Step[] = [];
  /** A hidden conversation that uses each attachment until a real one does, so that none is purged or left behind. */
  #holder: string | undefined;
  #resumeAt = 0;

  constructor(store: Store, reporter: Reporter, signal: AbortSignal) {
    this.#store = store;
    this.#reporter = reporter;
    this.#signal = signal;
    // The log is synced in the gaps, and at the end.
    store.sql.deferSyncing();
    discardHidden(store);
  }

  /** Returns its id. */
  addAttachment(bytes: Uint8Array): string {
    const id = idOf(bytes);
    this.#steps.push({
      bytes: bytes.length,
      write: () => {
        this.#holder ??= createHidden(this.#store, crypto.randomUUID(), null, Date.now());
        this.#store.attachments.use(this.#holder, this.#store.attachments.put(bytes, Date.now(), id));
        return true;
      },
    });
    return id;
  }

  async addConversation(imported: ImportedConversation, name: string): Promise<void> {
    const { source, updatedAt } = imported;
    while (this.#steps.some((step) => step.source === source)) await this.#writeBatch();
    const merge = new Merge(this.#store, imported);
    const reporter = this.#reporter;
    for (const reason of imported.warnings) reporter.warnings.push({ name, reason });
    if (merge.known && !merge.hasChanges) return reporter.count('unchanged', merge.known.id, updatedAt, 0);
    const step: Step = {
      bytes: merge.bytes,
      source,
      write(deadline) {
        step.mustFinish = !!merge.known;
        try {
          return merge.writeEntries(deadline);
        } catch (error) {
          if (!hasCode(error, 'invalid-input')) throw error;
          reporter.skipped.push({ name, reason: error.message });
          delete step.finish;
          return true;
        }
      },
      finish() {
        merge.finish();
        reporter.count(merge.known ? 'updated' : 'added', merge.id, updatedAt, merge.messages);
      },
    };
    this.#steps.push(step);
  }

  /** Writes until little is waiting, which bounds the memory that an import takes. */
  async catchUp(): Promise<void> {
    const steps = this.#steps;
    while (steps.length > BACKLOG_STEPS || steps.reduce((sum, step) => sum + step.bytes, 0) > BACKLOG_BYTES) {
      await this.#writeBatch();
    }
  }

  async flush(): Promise<void> {
    while (this.#steps.length > 0) await this.#writeBatch();
  }

  /** Removes what did not arrive whole. */
  async close(): Promise<void> {
    while (this.#signal.aborted && this.#steps[0]?.mustFinish) await this.#writeBatch();
    if (this.#holder) releaseHolder(this.#store, this.#holder);
    discardHidden(this.#store);
    const deadline = performance.now() + PURGE_MS;
    while (performance.now() < deadline && purgeSome(this.#store.sql)) await setTimeout(GAP_MS);
    this.#store.sql.syncLog();
  }

  async #writeBatch(): Promise<void> {
    const wait = this.#resumeAt - performance.now();
    await (wait > 0 ? setTimeout(Math.ceil(wait)) : setImmediate());
    const steps = this.#steps;
    if (!steps[0]?.mustFinish) this.#signal.throwIfAborted();
    this.#store.write(() => {
      const deadline = performance.now() + WORK_MS;
      let done = 0;
      while (performance.now() < deadline && steps[done]?.write(deadline)) done++;
      for (const step of steps.splice(0, done)) step.finish?.();
    });
    this.#resumeAt = performance.now() + GAP_MS;
    // The app's next commit would otherwise have to sync this batch with its own.
    this.#store.sql.syncLog();
  }
}
