/** The work that reads a whole database, in the form that a worker runs. */
import type { Backup, BackupKind } from '../../shared/backups.ts';
import type { ExportChoice } from '../../shared/exports.ts';
import { stageBackup } from '../store/restore.ts';
import { takeSnapshot } from '../store/snapshots.ts';
import { openStore } from '../store/store.ts';
import { writeExport } from './export-file.ts';

export async function runExport(
  { dataFolder, choice, path }: { dataFolder: string; choice: ExportChoice; path: string },
  { signal }: { signal: AbortSignal },
): Promise<number> {
  const store = openStore(dataFolder, 'command');
  try {
    store.sql.holdSnapshot();
    return await writeExport(store, choice, path, signal);
  } finally {
    store.close();
  }
}

export function runSnapshot({ dataFolder, kind, now }: { dataFolder: string; kind: BackupKind; now: number }): Backup {
  return takeSnapshot(dataFolder, kind, now);
}

export function runStage({ dataFolder, name }: { dataFolder: string; name: string }): string {
  return stageBackup(dataFolder, name);
}
