import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { BACKUP_LABELS, type Backup, type BackupKind } from '../../shared/backups.ts';
import { PleatError, toProblem } from '../../shared/errors.ts';

const KEPT: Record<BackupKind, number> = { daily: 5, manual: 5, migration: 3, restore: 3 };
const NAME = new RegExp(
  `^(${Object.keys(BACKUP_LABELS).join('|')})-([\\d-]{10}T\\d\\d)(\\d\\d)(\\d\\d\\.\\d{3}Z)\\.db$`,
);
const ABANDONED_MS = 60 * 60 * 1000;

export const databasePath = (dataFolder: string): string => join(dataFolder, 'pleat.db');
export const backupsFolder = (dataFolder: string): string => join(dataFolder, 'backups');
/** Windows allows no colon in a name. */
export const timeInName = (time: number): string => new Date(time).toISOString().replaceAll(':', '');

function filesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

/** Newest first. */
export function listBackups(dataFolder: string): Backup[] {
  const folder = backupsFolder(dataFolder);
  return filesIn(folder)
    .flatMap((name) => {
      const [, kind, ...time] = NAME.exec(name) ?? [];
      const file = kind && fs.statSync(join(folder, name), { throwIfNoEntry: false });
      return file ? { name, kind: kind as BackupKind, createdAt: Date.parse(time.join(':')), size: file.size } : [];
    })
    .sort((a, b) => b.createdAt - a.createdAt);
}

export const damage = (detail: string): Error => new Database.SqliteError(detail, 'SQLITE_CORRUPT');

/** SQLite would take a missing or empty file for a new database, and delete the log beside it. */
export function requireNotLost(dataFolder: string): void {
  const sizeOf = (ending: string): number =>
    fs.statSync(databasePath(dataFolder) + ending, { throwIfNoEntry: false })?.size ?? 0;
  // The log is looked at first, because another process may be creating both.
  const hasLog = sizeOf('-wal') > 0;
  if (sizeOf('') > 1 || (!hasLog && listBackups(dataFolder).length === 0)) return;
  throw damage('pleat.db is missing or empty, but this folder has been used before.');
}

export function withDatabase<T>(path: string, work: (db: Database.Database) => T): T {
  const db = new Database(path, { fileMustExist: true });
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** An empty private file among the backups, which is listed only once it is renamed. */
export function newPartialFile(dataFolder: string): string {
  const folder = backupsFolder(dataFolder);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of filesIn(folder).filter((other) => other.startsWith('partial-'))) {
    const file = fs.statSync(join(folder, name), { throwIfNoEntry: false });
    if (file && Date.now() - file.mtimeMs > ABANDONED_MS) fs.rmSync(join(folder, name), { force: true });
  }
  const path = join(folder, `partial-${crypto.randomUUID()}`);
  fs.writeFileSync(path, '', { mode: 0o600 });
  return path;
}

export function verify(db: Database.Database): void {
  const result = db.pragma('quick_check(1)', { simple: true }) as string;
  if (result !== 'ok') throw damage(result);
  if (!db.pragma('user_version', { simple: true })) throw damage('It has no tables.');
}

/** Copies the database as of one moment, whatever is written meanwhile. The copy has none of the deleted pages. */
export function takeSnapshot(dataFolder: string, kind: BackupKind, now: number): Backup {
  const partial = newPartialFile(dataFolder);
  try {
    requireNotLost(dataFolder);
    withDatabase(databasePath(dataFolder), (db) => db.prepare('VACUUM INTO ?').run(partial));
    withDatabase(partial, verify);
    const earlier = listBackups(dataFolder).filter((backup) => backup.kind === kind);
    const pathOf = (name: string): string => join(backupsFolder(dataFolder), name);
    // Copies of the same database, day after day or at each try of a failing migration, would push out older ones.
    const isUnasked = kind === 'daily' || kind === 'migration';
    if (isUnasked && earlier[0] && hashOf(pathOf(earlier[0].name)) === hashOf(partial)) return earlier[0];
    const name = `${kind}-${timeInName(now)}.db`;
    fs.appendFileSync(partial, '', { flush: true });
    fs.renameSync(partial, pathOf(name));
    for (const old of earlier.filter((other) => other.name !== name).slice(KEPT[kind] - 1)) {
      fs.rmSync(pathOf(old.name), { force: true });
    }
    return { name, kind, createdAt: now, size: fs.statSync(pathOf(name)).size };
  } catch (cause) {
    const advice = isDamage(cause) ? 'The database is damaged.' : 'Check that the disk has room.';
    const code = isDamage(cause) ? 'damaged' : 'storage';
    throw new PleatError(code, `Pleat could not make a backup. ${advice}`, String(cause));
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

export function isDamage(error: unknown): boolean {
  return toProblem(error).code === 'damaged';
}

function hashOf(path: string): string {
  const hash = createHash('sha256');
  const buffer = Buffer.alloc(1024 * 1024);
  const file = fs.openSync(path, 'r');
  try {
    for (let length; (length = fs.readSync(file, buffer)) > 0;) hash.update(buffer.subarray(0, length));
  } finally {
    fs.closeSync(file);
  }
  return hash.digest('hex');
}
