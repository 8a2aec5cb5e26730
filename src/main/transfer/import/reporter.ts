import { PleatError, toProblem } from '../../../shared/errors.ts';
import type { ImportCounts, ImportNote, ImportProgress, ImportReport } from '../../../shared/transfer.ts';
import type { TaskOptions } from '../../workers/run.ts';

const PROGRESS_MS = 100;
const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  EACCES: 'Pleat is not allowed to read it.',
};

/** Keeps the counts and notes of one import, and sends its progress. */
export class Reporter {
  readonly counts: ImportCounts = { added: 0, updated: 0, unchanged: 0, messages: 0 };
  readonly skipped: ImportNote[] = [];
  readonly warnings: ImportNote[] = [];
  totalBytes = 0;
  readonly #options: TaskOptions<ImportProgress>;
  #newest: { id: string; updatedAt: number } | undefined;
  #readBytes = 0;
  #sentAt = -Infinity;

  constructor(options: TaskOptions<ImportProgress>) {
    this.#options = options;
  }

  /** A fault of the input skips only the thing named. A cancel or a failure to save ends the import. */
  async attempt(name: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.skipped.push(this.explain(name, error));
    }
  }

  explain(name: string, error: unknown): ImportNote {
    this.#options.signal.throwIfAborted();
    if (['storage', 'damaged'].includes(toProblem(error).code)) throw error;
    if (error instanceof PleatError) return { name, reason: error.message };
    const { code = '', message } = error as NodeJS.ErrnoException;
    return { name, reason: SYSTEM_REASONS[code] ?? `It could not be read: ${message}.` };
  }

  count(outcome: Exclude<keyof ImportCounts, 'messages'>, id: string, updatedAt: number, messages: number): void {
    this.counts[outcome]++;
    this.counts.messages += messages;
    if (!this.#newest || updatedAt > this.#newest.updatedAt) this.#newest = { id, updatedAt };
  }

  advance(file: string, bytes: number): void {
    this.#readBytes += bytes;
    if (performance.now() - this.#sentAt < PROGRESS_MS) return;
    this.#sentAt = performance.now();
    const fraction = Math.min(1, this.#readBytes / (this.totalBytes || 1));
    this.#options.onProgress({ type: 'progress', fraction, file, ...this.counts });
  }

  report(isCancelled: boolean): ImportReport {
    const { counts, skipped, warnings } = this;
    return { type: 'report', ...counts, isCancelled, skipped, warnings, newest: this.#newest?.id ?? null };
  }
}
