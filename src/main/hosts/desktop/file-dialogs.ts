import { extname, join } from 'node:path';
import { app, type BaseWindow, dialog } from 'electron';
import type { FileDialogs } from '../../transfer/exports.ts';
import { frontWindow } from './windows.ts';

/** Electron shows a dialog on its own when there is no window. */
const parent = (): BaseWindow => frontWindow() as BaseWindow;

export const fileDialogs: FileDialogs = {
  async open(kind) {
    const { filePaths } = await dialog.showOpenDialog(parent(), {
      title: 'Import',
      buttonLabel: 'Import',
      properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
    });
    return filePaths;
  },
  async save(name) {
    const extension = extname(name).slice(1);
    const { filePath } = await dialog.showSaveDialog(parent(), {
      title: 'Export',
      defaultPath: join(app.getPath('downloads'), name),
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return filePath || null;
  },
};
