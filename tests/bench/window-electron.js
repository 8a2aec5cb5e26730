// Electron's entry for the start-up benchmark. It opens an empty window or the built app, and prints when each sight
// was first painted. No debugger is attached, as one would add the same delay to both and so flatter the ratio.
import { BrowserWindow, app } from 'electron';
import { paintTimes } from './window-paint.js';

const isEmpty = !process.env.PLEAT_OPEN;

app.once('browser-window-created', (_event, { webContents }) => {
  webContents.once('dom-ready', async () => {
    console.log(JSON.stringify(await webContents.mainFrame.executeJavaScript(`(${paintTimes})(${isEmpty})`)));
    app.quit();
  });
});

if (isEmpty) {
  app.setPath('userData', process.env.PLEAT_DATA_DIR);
  void app.whenReady().then(() => new BrowserWindow({ width: 1180, height: 800 }).loadURL('data:text/html,<p>Empty'));
} else await import('../../out/main/desktop.js');
