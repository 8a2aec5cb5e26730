import type { Database, Statement } from 'better-sqlite3';
import { type PleatError, explainStorage } from '../../shared/errors.ts';

const PATIENCE_MS = 5000;
const READERS_MS = 15;

/** A connection that prepares each statement once. */
export class Sql {
  readonly db: Database;
  /** While it is set, every write fails with it. */
  refusal: PleatError | null = null;
  /** Whether `clearLog` is due, or was put off. */
  isLogOwed = false;
  readonly #statements = new Map<string, Statement>();
  readonly #transaction: (work: () => unknown) => unknown;

  constructor(db: Database) {
    this.db = db;
    const transaction = db.transaction((work: () => unknown) => work());
    this.#transaction = (work) => transaction.immediate(work);
  }

  prepare(source: string): Statement {
    let statement = this.#statements.get(source);
    if (!statement) this.#statements.set(source, (statement = this.db.prepare(source)));
    return statement;
  }

  get<T>(source: string, ...parameters: unknown[]): T | undefined {
    return this.prepare(source).get(...parameters) as T | undefined;
  }

  all<T>(source: string, ...parameters: unknown[]): T[] {
    return this.prepare(source).all(...parameters) as T[];
  }

  /** The first column of the first row. */
  value<T>(source: string, ...parameters: unknown[]): T | undefined {
    return this.prepare(source)
      .pluck()
      .get(...parameters) as T | undefined;
  }

  /** Returns how many rows changed. */
  run(source: string, ...parameters: unknown[]): number {
    return this.#saving(() => this.prepare(source).run(...parameters).changes);
  }

  /** Returns the new row's id. */
  insert(source: string, ...parameters: unknown[]): number {
    return this.#saving(() => Number(this.prepare(source).run(...parameters).lastInsertRowid));
  }

  /** Copies or puts back a row that `SELECT *` gave. */
  insertRow(table: string, row: Record<string, unknown>): void {
    const columns = Object.keys(row);
    this.run(`INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (@${columns.join(', @')})`, row);
  }

  /** After a deletion, the write-ahead log still holds the old pages. A long reader or a failing disk puts this off. */
  clearLog(): void {
    try {
      this.isLogOwed = !!this.#waitingAtMost(READERS_MS, () => this.value('PRAGMA wal_checkpoint(TRUNCATE)'));
    } catch {
      this.isLogOwed = true;
    }
  }

  /** For bulk writes: commits leave the syncing to `syncLog`. A power cut can lose the last ones, but not damage the file. */
  deferSyncing(): void {
    this.db.exec('PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0');
  }

  /** Moves what it can of the write-ahead log into the file, and waits for nobody. */
  syncLog(): void {
    this.db.pragma('wal_checkpoint(PASSIVE)');
  }

  /** Until it closes, this connection reads the database as it is now, whatever other processes write. */
  holdSnapshot(): void {
    this.db.exec('BEGIN');
  }

  /** Several reads that see the database as it was at the first. */
  read<T>(work: () => T): T {
    return this.db.transaction(work)();
  }

  /** One `BEGIN IMMEDIATE` transaction, or a part of the one under way. */
  write<T>(work: () => T): T {
    return (this.db.inTransaction ? work() : this.#saving(() => this.#transaction(work))) as T;
  }

  /** Runs the work and takes back what it wrote, to see what would follow from it. */
  rehearse<T>(work: () => T): T {
    return this.write(() => {
      this.db.exec('SAVEPOINT rehearsal');
      try {
        return work();
      } finally {
        this.db.exec('ROLLBACK TO rehearsal; RELEASE rehearsal');
      }
    });
  }

  /** SQLite's own waits grow to 100 ms, and would miss the short gaps that an import leaves. This tries each millisecond. */
  #whenFree<T>(write: () => T): T {
    const deadline = performance.now() + PATIENCE_MS;
    return this.#waitingAtMost(1, () => {
      for (;;) {
        try {
          return write();
        } catch (error) {
          if ((error as { code?: string }).code !== 'SQLITE_BUSY' || performance.now() > deadline) throw error;
        }
      }
    });
  }

  #waitingAtMost<T>(ms: number, work: () => T): T {
    this.db.exec(`PRAGMA busy_timeout = ${ms}`);
    try {
      return work();
    } finally {
      this.db.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
    }
  }

  #saving<T>(write: () => T): T {
    if (this.refusal) throw this.refusal;
    try {
      return this.db.inTransaction ? write() : this.#whenFree(write);
    } catch (error) {
      throw explainStorage(error);
    }
  }
}
