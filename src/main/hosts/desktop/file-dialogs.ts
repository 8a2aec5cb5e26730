import { dirname, extname, join } from 'node:path';
import { type BaseWindow, app, dialog } from 'electron';
import type { FileDialogs } from '../../transfer/exports.ts';
import { frontWindow } from './windows.ts';

/** Electron shows a dialog on its own when there is no window. */
const parent = (): BaseWindow => frontWindow() as BaseWindow;

/** Electron starts every dialog in Downloads, wherever the last one ended. */
let lastFolder: string | undefined;

export const fileDialogs: FileDialogs = {
  async open(kind) {
    const { filePaths } = await dialog.showOpenDialog(parent(), {
      title: 'Import',
      buttonLabel: 'Import',
      defaultPath: lastFolder,
      properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
    });
    if (filePaths[0]) lastFolder = dirname(filePaths[0]);
    return filePaths;
  },
  async save(name) {
    const extension = extname(name).slice(1);
    const { filePath } = await dialog.showSaveDialog(parent(), {
      title: 'Export',
      defaultPath: join(lastFolder ?? app.getPath('downloads'), name),
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (filePath) lastFolder = dirname(filePath);
    return filePath || null;
  },
};
