import { contextBridge, ipcRenderer, webUtils } from 'electron';
import {
  type AppearanceMessage,
  CONNECT,
  type CommandMessage,
  DESKTOP_BRIDGE,
  type DesktopBridge,
  type MenuMessage,
  type QuoteMessage,
  type SaveMessage,
  type SavedMessage,
} from '../shared/bridge.ts';

type FromPage = MenuMessage | AppearanceMessage | SavedMessage;
type ToPage = CommandMessage | QuoteMessage | SaveMessage;

const FROM_PAGE: string[] = ['pleat:menu', 'pleat:appearance', 'pleat:saved'] satisfies FromPage['type'][];
const TO_PAGE: ToPage['type'][] = ['pleat:command', 'pleat:quote', 'pleat:save'];

window.addEventListener('message', (event: MessageEvent<typeof CONNECT | FromPage | ToPage | null>) => {
  if (event.source !== window) return;
  if (event.data === CONNECT) ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
  else if (event.data && FROM_PAGE.includes(event.data.type)) ipcRenderer.send(event.data.type, event.data);
});

for (const type of TO_PAGE) ipcRenderer.on(type, (_event, message: unknown) => window.postMessage(message, '/'));

contextBridge.exposeInMainWorld(DESKTOP_BRIDGE, {
  pathOf: (file) => webUtils.getPathForFile(file),
} satisfies DesktopBridge);
