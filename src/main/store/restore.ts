import { appendFileSync, chmodSync, copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Backup } from '../../shared/backups.ts';
import { PleatError } from '../../shared/errors.ts';
import { tryImportLock } from './importing.ts';
import { lock } from './lock.ts';
import { migrate, needsMigration } from './migrations.ts';
import {
  backupsFolder,
  databasePath,
  isDamage,
  listBackups,
  newPartialFile,
  takeSnapshot,
  timeInName,
  verify,
  withDatabase,
} from './snapshots.ts';

/** These go with the keychain as it is today, so a restore leaves them as they are. */
const ACCOUNT_TABLES = ['account', 'meta'];

/** Restores with no engine, so it works on a database that cannot be opened. Returns what `replaceDatabase` does. */
export async function restoreClosed(dataFolder: string, name: string, now: number): Promise<Backup | null> {
  const staged = stageBackup(dataFolder, name);
  let unlock: (() => void) | undefined;
  try {
    unlock = lock(dataFolder);
    return await replaceDatabase({ dataFolder, staged, now, isOpen: false });
  } finally {
    unlock?.();
    rmSync(staged, { force: true });
  }
}

/** Returns the path of a checked and migrated copy of the backup. The caller removes it. */
export function stageBackup(dataFolder: string, name: string): string {
  if (!listBackups(dataFolder).some((backup) => backup.name === name)) {
    throw new PleatError('not-found', 'There is no such backup.');
  }
  const staged = newPartialFile(dataFolder);
  try {
    copyFileSync(join(backupsFolder(dataFolder), name), staged);
    chmodSync(staged, 0o600);
    withDatabase(staged, (db) => {
      verify(db);
      if (needsMigration(db)) migrate(db);
    });
    return staged;
  } catch (error) {
    rmSync(staged, { force: true });
    if (!isDamage(error)) throw error;
    throw new PleatError('storage', 'That backup is damaged. Nothing was changed. Choose another.', String(error));
  }
}

export interface Replacement {
  dataFolder: string;
  staged: string;
  now: number;
  /** Whether an engine has the database open. */
  isOpen: boolean;
}

/** For the holder of the lock. Returns the backup that undoes it, or null when there was no sound database to keep. */
export async function replaceDatabase(replacement: Replacement): Promise<Backup | null> {
  const unlock = tryImportLock(replacement.dataFolder);
  if (!unlock) throw new PleatError('busy', 'An import is running in a terminal. Wait for it, or cancel it.');
  return replace(replacement).finally(unlock);
}

async function replace({ dataFolder, staged, now, isOpen }: Replacement): Promise<Backup | null> {
  const path = databasePath(dataFolder);
  const aside = join(backupsFolder(dataFolder), `damaged-${timeInName(now)}.db`);
  let undo: Backup | null = null;
  try {
    if (existsSync(path)) undo = takeSnapshot(dataFolder, 'restore', now);
  } catch (error) {
    if (!isDamage(error)) throw error;
    if (isOpen) await copyDamaged(dataFolder, aside);
  }
  const isInPlace = isOpen || undo !== null;
  const db = new Database(staged);
  try {
    // Opening an empty database would delete its log.
    if (existsSync(path) && statSync(path).size > 1) carryAccounts(db, path, isOpen);
    // One transaction, which other connections see as they would any write.
    if (isInPlace) await db.backup(path);
  } finally {
    db.close();
  }
  if (isInPlace) {
    // The whole database went through the log.
    withDatabase(path, (restored) => restored.pragma('wal_checkpoint(TRUNCATE)'));
    return undo;
  }
  for (const ending of ['-wal', '-shm', ''].filter((candidate) => existsSync(path + candidate))) {
    renameSync(path + ending, aside + ending);
  }
  appendFileSync(staged, '', { flush: true });
  renameSync(staged, path);
  return null;
}

/** Page by page, through SQLite: closing a file of our own on an open database would drop its locks. */
async function copyDamaged(dataFolder: string, aside: string): Promise<void> {
  const partial = newPartialFile(dataFolder);
  const db = new Database(databasePath(dataFolder));
  try {
    await db.backup(partial);
    renameSync(partial, aside);
  } catch (error) {
    if (!isDamage(error)) throw error;
    throw new PleatError('storage', 'The database is too damaged to replace while it is open. Start Pleat again.');
  } finally {
    db.close();
    rmSync(partial, { force: true });
  }
}

/** Where the present accounts cannot be read, or a new database has none, the backup's own stay. */
function carryAccounts(db: Database.Database, path: string, isOpen: boolean): void {
  const columnsOf = (table: string, schema: string): string[] =>
    db.prepare<string[], string>('SELECT name FROM pragma_table_info(?, ?)').pluck().all(table, schema);
  try {
    db.prepare('ATTACH ? AS present').run(path);
    const hasAccounts = columnsOf('account', 'present').length > 0 && db.prepare('SELECT 1 FROM present.account').get();
    if (isOpen || hasAccounts) {
      db.transaction(() => {
        for (const table of ACCOUNT_TABLES) {
          const present = columnsOf(table, 'present');
          const columns = columnsOf(table, 'main').filter((column) => present.includes(column));
          db.exec(`DELETE FROM main.${table};
            INSERT INTO main.${table} (${columns.join()}) SELECT ${columns.join()} FROM present.${table}`);
        }
      })();
    }
    db.exec('DETACH present');
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
}
