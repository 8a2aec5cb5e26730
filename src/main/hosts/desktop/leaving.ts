import { BrowserWindow, type IpcMainEvent, app, dialog } from 'electron';
import type { SaveMessage, SavedMessage } from '../../../shared/bridge.ts';
import type { Engine } from '../../engine.ts';
import { isFromOurPage } from './security.ts';

const SAVE: SaveMessage = { type: 'pleat:save' };
const SAVED: SavedMessage['type'] = 'pleat:saved';
/** A page that hangs must not keep its window open. */
const PATIENCE_MS = 5000;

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

function leave(action: 'Quit' | 'Close' | 'Reload', windows: BrowserWindow[], go: () => void): void {
  Promise.all(windows.map(saveDrafts))
    .then(async (saved) => {
      const holder = windows[saved.indexOf(false)];
      const losses = [...(holder ? ['Your draft'] : []), ...(action === 'Quit' ? (engine?.flush() ?? []) : [])];
      const mayGo = losses.length === 0 || (await ask(action, losses, holder ?? windows[0]));
      if (mayGo && (action === 'Quit' || !windows[0]?.isDestroyed())) go();
    })
    .catch(console.error);
}

/** Whether the page is left with nothing that the disk lacks. */
function saveDrafts({ webContents }: BrowserWindow): Promise<boolean> {
  if (webContents.isCrashed() || webContents.isLoadingMainFrame()) return Promise.resolve(true);
  const { ipc } = webContents;
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish(true), PATIENCE_MS);
    const hear = (event: IpcMainEvent, { isSaved }: SavedMessage): void => {
      if (isFromOurPage(event)) finish(isSaved);
    };
    function finish(isSaved: boolean): void {
      clearTimeout(timer);
      ipc.off(SAVED, hear);
      resolve(isSaved);
    }
    ipc.on(SAVED, hear);
    webContents.send(SAVE.type, SAVE);
  });
}

async function ask(action: string, losses: string[], window: BrowserWindow | undefined): Promise<boolean> {
  if (isAsking) return false;
  isAsking = true;
  const list = losses.map((loss) => `• ${loss}`).join('\n');
  // Electron shows a dialog on its own when there is no window.
  const { response } = await dialog
    .showMessageBox(window as BrowserWindow, {
      type: 'warning',
      message: `${action} and lose what is not saved?`,
      detail: `Pleat could not save:\n\n${list}\n\nIf the disk is full, make some room and Pleat saves by itself. You can also go back and copy the text.`,
      buttons: ['Go back', `${action} anyway`],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    })
    .finally(() => (isAsking = false));
  return response === 1;
}
