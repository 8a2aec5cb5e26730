import { basename } from 'node:path';
import { BACKUP_LABELS } from '../../../shared/backups.ts';
import { formatBytes } from '../../../shared/format.ts';
import { restoreClosed } from '../../store/restore.ts';
import { backupsFolder, listBackups } from '../../store/snapshots.ts';
import { findDataFolder } from '../installation.ts';
import type { Invocation } from './invocation.ts';

export async function run({ operands: [name] }: Invocation): Promise<void> {
  const dataFolder = findDataFolder();
  if (name === undefined) return list(dataFolder);
  const undo = await restoreClosed(dataFolder, basename(name), Date.now());
  console.log(
    undo
      ? `Restored. To undo it, run: pleat restore ${undo.name}`
      : `Restored. The database was missing or damaged; whatever was left of it is in ${backupsFolder(dataFolder)}`,
  );
}

function list(dataFolder: string): void {
  const backups = listBackups(dataFolder);
  for (const { name, kind, size } of backups) {
    console.log(`${name.padEnd(36)}  ${formatBytes(size).padStart(8)}  ${BACKUP_LABELS[kind]}`);
  }
  console.error(backups.length > 0 ? 'To restore one, run: pleat restore NAME' : 'There are no backups yet.');
}
