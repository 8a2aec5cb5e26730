import { BrowserWindow, ipcMain, nativeTheme } from 'electron';
import { type Appearance, appearanceOf } from '../../../shared/appearance.ts';
import type { AppearanceMessage } from '../../../shared/bridge.ts';
import { savedAppearance } from '../saved-appearance.ts';
import { isFromOurPage } from './security.ts';

const APPEARANCE: AppearanceMessage['type'] = 'pleat:appearance';

let factor = 1;

/** Must precede the first window, so that it opens in the right colours and size. */
export function followAppearance(dataFolder: string): void {
  apply(savedAppearance(dataFolder));
  ipcMain.on(APPEARANCE, (event, message: AppearanceMessage) => {
    if (isFromOurPage(event)) apply(appearanceOf(message));
  });
  nativeTheme.on('updated', () => {
    for (const window of BrowserWindow.getAllWindows()) window.setBackgroundColor(backgroundColor());
  });
}

/** The page's own `--bg`, so that nothing flashes before its first paint or while it is resized. */
export function backgroundColor(): string {
  return nativeTheme.shouldUseDarkColors ? '#161618' : '#fbfaf8';
}

export function zoomFactor(): number {
  return factor;
}

function apply({ theme, zoom }: Appearance): void {
  nativeTheme.themeSource = theme;
  factor = zoom / 100;
  for (const window of BrowserWindow.getAllWindows()) window.webContents.setZoomFactor(factor);
}
