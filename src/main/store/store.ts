import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import Database from 'better-sqlite3';
import { PleatError, toProblem } from '../../shared/errors.ts';
import { Attachments } from './attachments.ts';
import { Attempts } from './attempts.ts';
import { Branches } from './branches.ts';
import { Checkpoints } from './checkpoints.ts';
import { Conversations } from './conversations.ts';
import { DraftFiles } from './draft-files.ts';
import { Entries } from './entries.ts';
import { lock } from './lock.ts';
import { Meta } from './meta.ts';
import { migrate, needsMigration } from './migrations.ts';
import { Pins } from './pins.ts';
import { makePrivate } from './private.ts';
import { Projects } from './projects.ts';
import { damage, databasePath, listBackups, requireNotLost, takeSnapshot } from './snapshots.ts';
import { Sql } from './sql.ts';
import { UsageLog } from './usage.ts';

/** A host holds the data folder's lock while it is open. A command takes it only to migrate. */
export type Role = 'host' | 'command';

export class Store {
  readonly sql: Sql;
  readonly conversations: Conversations;
  readonly projects: Projects;
  readonly branches: Branches;
  readonly attachments: Attachments;
  readonly draftFiles: DraftFiles;
  readonly entries: Entries;
  readonly checkpoints: Checkpoints;
  readonly attempts: Attempts;
  readonly pins: Pins;
  readonly usage: UsageLog;
  readonly meta: Meta;
  readonly #unlock: (() => void) | null;

  constructor(db: Database.Database, unlock: (() => void) | null) {
    this.sql = new Sql(db);
    this.projects = new Projects(this.sql);
    this.conversations = new Conversations(this.sql, this.projects);
    this.branches = new Branches(this.sql);
    this.attachments = new Attachments(this.sql);
    this.draftFiles = new DraftFiles(this.sql);
    this.entries = new Entries(this.sql, this.branches, this.conversations, this.attachments);
    this.checkpoints = new Checkpoints(this.sql, this.conversations);
    this.attempts = new Attempts(this.sql);
    this.pins = new Pins(this.sql);
    this.usage = new UsageLog(this.sql);
    this.meta = new Meta(this.sql);
    this.#unlock = unlock;
  }

  write<T>(work: () => T): T {
    return this.sql.write(work);
  }

  /** Changes when another process commits. */
  dataVersion(): number | undefined {
    return this.sql.value('PRAGMA data_version');
  }

  close(): void {
    this.sql.db.close();
    this.#unlock?.();
  }
}

export function openStore(dataFolder: string, role: Role): Store {
  let unlock: (() => void) | null = null;
  let db: Database.Database | undefined;
  try {
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    makePrivate(dataFolder);
    if (role === 'host') unlock = lock(dataFolder);
    const path = databasePath(dataFolder);
    requireNotLost(dataFolder);
    // SQLite gives its other files the mode of this one.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    makePrivate(path);
    db = new Database(path);
    const isOld = needsMigration(db);
    if (isOld && hasLostItsVersion(db, dataFolder)) throw damage('pleat.db does not say which format it has.');
    db.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
    );
    // On macOS a plain sync stops at the drive's cache, and a power cut during a checkpoint could damage the file.
    db.exec('PRAGMA checkpoint_fullfsync = ON');
    if (isOld) {
      const unlockAfter = unlock ? null : lock(dataFolder);
      try {
        if (db.pragma('user_version', { simple: true })) takeSnapshot(dataFolder, 'migration', Date.now());
        migrate(db);
      } finally {
        unlockAfter?.();
      }
    }
    return new Store(db, unlock);
  } catch (error) {
    db?.close();
    unlock?.();
    if (error instanceof PleatError) throw error;
    const { code, message, detail } = toProblem(error);
    const cause = code === 'internal' ? '' : ` ${message}`;
    throw new PleatError(
      code === 'damaged' ? code : 'storage',
      `Pleat cannot open its data in ${dataFolder}.${cause} Nothing there was changed.`,
      detail,
    );
  }
}

/** Reads over a connection of its own, which sees the database as of one moment. */
export async function readStore<T>(dataFolder: string, read: (store: Store) => Promise<T> | T): Promise<T> {
  const store = openStore(dataFolder, 'command');
  try {
    store.sql.holdSnapshot();
    return await read(store);
  } finally {
    store.close();
  }
}

/** Only a database that is still being created has no version. */
function hasLostItsVersion(db: Database.Database, dataFolder: string): boolean {
  const [version, tables] = db
    .prepare('SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version')
    .raw()
    .get() as number[];
  return !version && (tables !== 0 || listBackups(dataFolder).length > 0);
}
