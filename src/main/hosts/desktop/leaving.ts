import { BrowserWindow, type IpcMainEvent, app, dialog } from 'electron';
import type { SaveMessage, SavedMessage } from '../../../shared/bridge.ts';
import type { Engine } from '../../engine.ts';
import { isFromOurPage } from './security.ts';

const SAVE: SaveMessage = { type: 'pleat:save' };
const SAVED: SavedMessage['type'] = 'pleat:saved';
const PATIENCE_MS = 5000;
const DRAFT = 'Your draft';
const EDIT = 'An edit that you have not resent';
const SILENT = 'What you last typed in a window that is not responding';
const DISK_ADVICE =
  'If the disk is full, make some room and Pleat saves by itself. You can also go back and copy the text.';

type Action = 'Quit' | 'Close' | 'Reload';

let engine: Pick<Engine, 'flush'> | undefined;
let isQuitting = false;
let isAsking = false;

/** Quitting waits for what can be saved, asks before it loses the rest, and closes the engine last. */
export function guardQuitting(started: Pick<Engine, 'flush' | 'close'>): void {
  engine = started;
  app.on('before-quit', (event) => {
    if (isQuitting) return;
    event.preventDefault();
    leave('Quit', BrowserWindow.getAllWindows(), () => {
      isQuitting = true;
      app.quit();
    });
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void started.close().finally(() => app.exit());
  });
}

export function guardClosing(window: BrowserWindow): void {
  let mayClose = false;
  window.on('close', (event) => {
    if (mayClose || isQuitting || !engine) return;
    event.preventDefault();
    // The question about replies needs a window to stay in.
    if (process.platform !== 'darwin' && BrowserWindow.getAllWindows().length === 1) return app.quit();
    leave('Close', [window], () => {
      mayClose = true;
      window.close();
    });
  });
}

export function reload(window: BrowserWindow): void {
  leave('Reload', [window], () => window.webContents.reload());
}

function leave(action: Action, windows: BrowserWindow[], go: () => void): void {
  Promise.all(windows.map(saveDrafts))
    .then(async (inWindows) => {
      const losses = [...new Set(inWindows.flat()), ...(action === 'Quit' ? (engine?.flush() ?? []) : [])];
      const holder = windows.find((_, index) => inWindows[index]?.length) ?? windows[0];
      if (losses.length > 0 && !(await ask(action, losses, holder))) return;
      for (const window of windows.filter((each, index) => inWindows[index]?.includes(SILENT) && !each.isDestroyed())) {
        // It would hold up a plain close or reload for good. A crashed page is loaded again.
        if (action === 'Reload') return window.webContents.forcefullyCrashRenderer();
        window.destroy();
      }
      if (action === 'Quit' || !windows[0]?.isDestroyed()) go();
    })
    .catch(console.error);
}

/** Returns what the window would still lose. */
function saveDrafts({ webContents }: BrowserWindow): Promise<string[]> {
  if (webContents.isCrashed() || webContents.isLoadingMainFrame()) return Promise.resolve([]);
  const { ipc } = webContents;
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish([SILENT]), PATIENCE_MS);
    const hear = (event: IpcMainEvent, { isSaved, hasUnsentEdit }: SavedMessage): void => {
      if (isFromOurPage(event)) finish([...(isSaved ? [] : [DRAFT]), ...(hasUnsentEdit ? [EDIT] : [])]);
    };
    // Logging out ends the page's process too, and then there is nobody left to wait for.
    const giveUp = (): void => finish([]);
    function finish(losses: string[]): void {
      clearTimeout(timer);
      webContents.off('render-process-gone', giveUp).off('destroyed', giveUp);
      ipc.off(SAVED, hear);
      resolve(losses);
    }
    webContents.on('render-process-gone', giveUp).on('destroyed', giveUp);
    ipc.on(SAVED, hear);
    webContents.send(SAVE.type, SAVE);
  });
}

async function ask(action: Action, losses: string[], window: BrowserWindow | undefined): Promise<boolean> {
  if (isAsking) return false;
  isAsking = true;
  const list = losses.map((loss) => `• ${loss}`).join('\n');
  const isDiskAtFault = losses.some((loss) => loss !== EDIT && loss !== SILENT);
  // Electron shows a dialog on its own when there is no window.
  const { response } = await dialog
    .showMessageBox((window?.isDestroyed() ? undefined : window) as BrowserWindow, {
      type: 'warning',
      message: `${action} and lose what is not saved?`,
      detail: isDiskAtFault ? `${list}\n\n${DISK_ADVICE}` : list,
      buttons: ['Go back', `${action} anyway`],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    })
    .finally(() => (isAsking = false));
  return response === 1;
}
