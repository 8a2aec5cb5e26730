import { rm } from 'node:fs/promises';
import type { Backup, BackupKind } from '../../shared/backups.ts';
import { PleatError, toProblem } from '../../shared/errors.ts';
import { Serial } from '../../shared/serial.ts';
import type { Services } from '../services.ts';
import { listBackups } from '../store/snapshots.ts';
import { runInWorker } from '../workers/run.ts';

const FIRST_LOOK_MS = 60 * 1000;
/** Timers stand still while a computer sleeps, so the day is measured by the clock. */
const LOOK_MS = 60 * 60 * 1000;
const DAY_MS = 24 * LOOK_MS;

/** The rest of the engine, as a restore needs it. */
export interface Work {
  /** Ends every turn, job and import. */
  stop(): Promise<void>;
  /** Closes what was under way when the backup was made. */
  settle(): void;
}

/** Backs up each day and on request, and restores, one thing at a time. */
export class Backups {
  readonly #services: Services;
  readonly #dataFolder: string;
  readonly #work: Work;
  readonly #serial = new Serial();
  #lastTry = 0;
  #callOff: () => void;

  constructor(services: Services, dataFolder: string, work: Work) {
    this.#services = services;
    this.#dataFolder = dataFolder;
    this.#work = work;
    this.#callOff = services.clock.after(FIRST_LOOK_MS, () => this.#look());
  }

  /** It waits for a backup that is being made. */
  list(): Promise<Backup[]> {
    return this.#serial.run(async () => listBackups(this.#dataFolder));
  }

  create(kind: BackupKind): Promise<Backup> {
    return this.#serial.run(() =>
      runInWorker('snapshot', { dataFolder: this.#dataFolder, kind, now: this.#services.clock.now() }),
    );
  }

  restore(name: string): Promise<void> {
    const { store, clock, events } = this.#services;
    const dataFolder = this.#dataFolder;
    return this.#serial.run(async () => {
      const staged = await runInWorker('stage', { dataFolder, name });
      try {
        await this.#work.stop();
        // A write from here on would be in neither the backup that undoes this nor the restored database.
        store.sql.refusal = new PleatError('busy', 'A backup is being restored. Try again in a moment.');
        await runInWorker('replace', { dataFolder, staged, now: clock.now(), isOpen: true });
      } finally {
        store.sql.refusal = null;
        await rm(staged, { force: true });
      }
      events.publish({ type: 'restored' });
      this.#work.settle();
    });
  }

  async close(): Promise<void> {
    this.#callOff();
    await this.#serial.settled();
  }

  #look(): void {
    const { clock, events } = this.#services;
    this.#callOff = clock.after(LOOK_MS, () => this.#look());
    this.#backUpIfDue().catch((error: unknown) => events.publish({ type: 'backup-failed', problem: toProblem(error) }));
  }

  async #backUpIfDue(): Promise<void> {
    const { store, clock } = this.#services;
    const isRecent = (time: number): boolean => Math.abs(clock.now() - time) < DAY_MS;
    // Copies of an empty database would push out the backups of one that was lost.
    if (isRecent(this.#lastTry) || store.conversations.list(1).length === 0) return;
    if (listBackups(this.#dataFolder).some(({ kind, createdAt }) => kind === 'daily' && isRecent(createdAt))) return;
    this.#lastTry = clock.now();
    await this.create('daily');
  }
}
