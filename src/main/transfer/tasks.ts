/** The work that reads a whole database, in the form that a worker runs. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Backup, BackupKind } from '../../shared/backups.ts';
import type { ExportChoice } from '../../shared/exports.ts';
import { stageBackup } from '../store/restore.ts';
import { takeSnapshot } from '../store/snapshots.ts';
import { readStore } from '../store/store.ts';
import { writeExport } from './export-file.ts';
import { exportJson } from './export-json.ts';

export function runExport(
  { dataFolder, choice, path }: { dataFolder: string; choice: ExportChoice; path: string },
  { signal }: { signal: AbortSignal },
): Promise<number> {
  return readStore(dataFolder, (store) => writeExport(store, choice, path, signal));
}

/** What a hook is given: the JSON export without the attachments' bytes. */
export function runTranscript(
  { dataFolder, conversation, path }: { dataFolder: string; conversation: string; path: string },
  { signal }: { signal: AbortSignal },
): Promise<void> {
  return readStore(dataFolder, (store) =>
    pipeline(exportJson(store, conversation, true), createWriteStream(path, { mode: 0o600 }), { signal }),
  );
}

export function runSnapshot({ dataFolder, kind, now }: { dataFolder: string; kind: BackupKind; now: number }): Backup {
  return takeSnapshot(dataFolder, kind, now);
}

export function runStage({ dataFolder, name }: { dataFolder: string; name: string }): string {
  return stageBackup(dataFolder, name);
}
