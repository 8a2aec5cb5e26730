import { contextBridge, ipcRenderer, webUtils } from 'electron';
import {
  type AppearanceMessage,
  CONNECT,
  type CommandMessage,
  DESKTOP_BRIDGE,
  type DesktopBridge,
  type MenuMessage,
  type QuoteMessage,
} from '../shared/bridge.ts';

const MENU: MenuMessage['type'] = 'pleat:menu';
const APPEARANCE: AppearanceMessage['type'] = 'pleat:appearance';
const QUOTE: QuoteMessage['type'] = 'pleat:quote';
const COMMAND: CommandMessage['type'] = 'pleat:command';

window.addEventListener(
  'message',
  (event: MessageEvent<typeof CONNECT | MenuMessage | AppearanceMessage | CommandMessage | null>) => {
    if (event.source !== window) return;
    if (event.data === CONNECT) ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
    else if (event.data?.type === MENU || event.data?.type === APPEARANCE)
      ipcRenderer.send(event.data.type, event.data);
  },
);

for (const type of [COMMAND, QUOTE])
  ipcRenderer.on(type, (_event, message: unknown) => window.postMessage(message, '/'));

contextBridge.exposeInMainWorld(DESKTOP_BRIDGE, {
  pathOf: (file) => webUtils.getPathForFile(file),
} satisfies DesktopBridge);
