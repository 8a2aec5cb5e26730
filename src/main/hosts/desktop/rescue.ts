import { app, dialog } from 'electron';
import { hasCode, toProblem } from '../../../shared/errors.ts';
import { restoreClosed } from '../../store/restore.ts';
import { listBackups } from '../../store/snapshots.ts';

/** If the database proves damaged, offers its backups, newest first, until one opens. */
export async function withRescue<T>(dataFolder: string, start: () => T): Promise<T> {
  let failure: unknown;
  try {
    return start();
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    failure = error;
  }
  for (const { name, createdAt } of listBackups(dataFolder)) {
    const date = new Date(createdAt).toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short' });
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      message: `Restore the backup of ${date}?`,
      detail: `${toProblem(failure).message}\n\nThe backup lacks what was said since. Whatever is left of the database is kept in the backups folder.`,
      buttons: ['Restore', 'Quit'],
      cancelId: 1,
    });
    if (response === 1) return new Promise(() => app.exit(1));
    try {
      await restoreClosed(dataFolder, name, Date.now());
      return start();
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
