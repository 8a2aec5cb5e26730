import { join } from 'node:path';
import { BrowserWindow } from 'electron';
import { APP_FOLDER } from '../installation.ts';
import { backgroundColor, zoomFactor } from './appearance.ts';
import { reviveAfterCrashes } from './crashes.ts';
import { guardClosing } from './leaving.ts';
import { PAGE_URL } from './scheme.ts';
import { MINIMUM_SIZE, nextPlacement, rememberPlacement } from './window-placement.ts';

export function openWindow(route = ''): void {
  const { bounds, isMaximized } = nextPlacement(frontWindow());
  const window = new BrowserWindow({
    ...bounds,
    minWidth: MINIMUM_SIZE.width,
    minHeight: MINIMUM_SIZE.height,
    title: 'Pleat',
    icon: join(APP_FOLDER, 'build/icon.png'),
    backgroundColor: backgroundColor(),
    webPreferences: {
      preload: join(APP_FOLDER, 'out/preload/index.cjs'),
      zoomFactor: zoomFactor(),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
    },
  });
  if (isMaximized) window.maximize();
  rememberPlacement(window);
  guardClosing(window);
  reviveAfterCrashes(window);
  // It rejects when the window is closed or reloaded while loading.
  window.loadURL(PAGE_URL + route).catch(console.error);
}

export function frontWindow(): BrowserWindow | undefined {
  return BrowserWindow.getFocusedWindow() ?? BrowserWindow.getAllWindows()[0];
}

export function showWindow(): void {
  const window = frontWindow();
  if (!window) return openWindow();
  if (window.isMinimized()) window.restore();
  window.focus();
}
