import { join } from 'node:path';
import Database from 'better-sqlite3';
import { PleatError } from '../../shared/errors.ts';
import { makePrivate } from './private.ts';

/**
 * Takes the data folder's lock and returns the function that lets go of it, or null when it is held.
 * It is an open SQLite transaction, so the system frees it when the process dies.
 */
export function tryLock(dataFolder: string): (() => void) | null {
  const db = new Database(join(dataFolder, 'lock'), { timeout: 0 });
  try {
    makePrivate(db.name);
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
    return () => db.close();
  } catch (error) {
    db.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

export function lock(dataFolder: string): () => void {
  const unlock = tryLock(dataFolder);
  if (unlock) return unlock;
  throw new PleatError(
    'locked',
    `Another Pleat is using ${dataFolder}. Quit it, or set PLEAT_DATA_DIR to another folder.`,
  );
}
