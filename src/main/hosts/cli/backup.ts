import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PleatError } from '../../../shared/errors.ts';
import { backupsFolder, databasePath, requireNotLost, takeSnapshot } from '../../store/snapshots.ts';
import { findDataFolder } from '../installation.ts';

export function run(): void {
  const dataFolder = findDataFolder();
  requireNotLost(dataFolder);
  if (!existsSync(databasePath(dataFolder))) throw new PleatError('not-found', 'There is nothing to back up yet.');
  console.log(join(backupsFolder(dataFolder), takeSnapshot(dataFolder, 'manual', Date.now()).name));
}
