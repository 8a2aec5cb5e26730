import { EventEmitter, on } from 'node:events';
import { PleatError } from '../../../shared/errors.ts';
import type { ImportProgress, ImportReport } from '../../../shared/transfer.ts';
import { runInWorker } from '../../workers/run.ts';
import { Uploads } from './uploads.ts';

/** The host's imports. */
export class Imports {
  readonly uploads: Uploads;
  readonly #dataFolder: string;
  readonly #onEnd: () => void;
  #running: { controller: AbortController; ended: Promise<unknown> } | undefined;

  constructor(dataFolder: string, onEnd: () => void) {
    this.uploads = new Uploads(dataFolder);
    this.#dataFolder = dataFolder;
    this.#onEnd = onEnd;
  }

  async *run(
    chosen: string[],
    upload: string | undefined,
    signal?: AbortSignal,
  ): AsyncGenerator<ImportProgress | ImportReport> {
    const controller = new AbortController();
    const discard = async (): Promise<void> => (upload ? this.uploads.discard(upload) : undefined);
    const paths = upload ? [...chosen, ...this.uploads.paths(upload)] : chosen;
    if (paths.length === 0) throw new PleatError('invalid-input', 'Choose a file to import.');
    if (this.#running) {
      await discard();
      throw new PleatError('busy', 'An import is running. Wait for it, or cancel it.');
    }
    const emitter = new EventEmitter();
    const steps = on(emitter, 'progress', { close: ['end'] });
    const report = runInWorker(
      'import',
      { dataFolder: this.#dataFolder, paths },
      {
        signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal,
        onProgress: (progress) => emitter.emit('progress', progress),
      },
    )
      .finally(discard)
      .finally(() => {
        this.#running = undefined;
        this.#onEnd();
        emitter.emit('end');
      });
    this.#running = { controller, ended: report.catch(() => {}) };
    try {
      for await (const [progress] of steps) yield progress as ImportProgress;
      yield await report;
    } finally {
      controller.abort();
    }
  }

  async cancel(): Promise<void> {
    this.#running?.controller.abort();
    await this.#running?.ended;
  }

  async close(): Promise<void> {
    await this.cancel();
    this.uploads.clear();
  }
}
