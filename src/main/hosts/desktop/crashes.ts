import { type BrowserWindow, dialog } from 'electron';
import { PAGE_URL } from './scheme.ts';

const RECENT_MS = 60_000;

/** Replies and jobs run in this process, so a page that has crashed needs only to load again. */
export function reviveAfterCrashes(window: BrowserWindow): void {
  let crashes: number[] = [];

  async function revive(reason: string): Promise<void> {
    crashes = [...crashes.filter((time) => Date.now() - time < RECENT_MS), Date.now()];
    if (crashes.length > 2) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: 'This window keeps crashing',
        detail: `Your conversations are saved, and replies go on. The system's reason: ${reason}.`,
        buttons: ['Try again', 'Close the window'],
        cancelId: 1,
      });
      if (response === 1) return window.close();
    }
    if (window.isDestroyed()) return;
    // After a second crash, the open conversation may be the cause.
    if (crashes.length === 1) window.webContents.reload();
    else await window.loadURL(`${PAGE_URL}#/new`);
  }

  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // Loading from inside this event can take the whole app down.
    if (reason !== 'clean-exit') setImmediate(() => void revive(reason).catch(console.error));
  });
}
