import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { BrowserWindow, app, dialog } from 'electron';
import { toProblem } from '../../../shared/errors.ts';
import { FIRST_ROUTE, findDataFolder } from '../installation.ts';
import { followAppearance } from './appearance.ts';
import { installContextMenu } from './context-menu.ts';
import { guardQuitting } from './leaving.ts';
import { installMenu } from './menu.ts';
import { acceptPorts } from './ports.ts';
import { registerScheme, serveRenderer } from './scheme.ts';
import { hardenSession } from './security.ts';
import { openWindow, showWindow } from './windows.ts';

async function run(dataFolder: string): Promise<void> {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  // Electron's single-instance lock lives in the profile, so each data folder gets an instance of its own.
  app.setPath('userData', join(dataFolder, 'desktop'));
  if (!app.requestSingleInstanceLock()) return app.quit();
  registerScheme();
  // Listening replaces Electron's default, which quits on macOS too.
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });

  await app.whenReady();
  hardenSession();
  serveRenderer();
  followAppearance(dataFolder);
  installMenu(dataFolder);
  installContextMenu();
  openWindow(FIRST_ROUTE);
  app.on('second-instance', showWindow);
  app.on('activate', showWindow);

  // The engine loads while the window's own process starts.
  const starting = import('./desktop-engine.ts').then(({ startDesktopEngine }) => startDesktopEngine(dataFolder));
  acceptPorts(starting);
  guardQuitting(await starting);
}

async function refuseToStart(error: unknown): Promise<void> {
  const { message, detail } = toProblem(error);
  const text = detail ? `${message}\n\n${detail}` : message;
  console.error(text);
  await app.whenReady();
  for (const window of BrowserWindow.getAllWindows()) window.hide();
  await dialog.showMessageBox({ type: 'error', message: 'Pleat cannot start', detail: text, buttons: ['Quit'] });
  app.exit(1);
}

// Not awaited: Electron becomes ready only after this module has finished.
run(findDataFolder()).catch(refuseToStart);
