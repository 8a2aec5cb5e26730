import { contextBridge, ipcRenderer, webUtils } from 'electron';
import {
  CONNECT,
  type CommandMessage,
  DESKTOP_BRIDGE,
  type DesktopBridge,
  type MenuMessage,
} from '../shared/bridge.ts';

const MENU: MenuMessage['type'] = 'pleat:menu';
const COMMAND: CommandMessage['type'] = 'pleat:command';

window.addEventListener('message', (event: MessageEvent<typeof CONNECT | MenuMessage | CommandMessage | null>) => {
  if (event.source !== window) return;
  if (event.data === CONNECT) ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
  else if (event.data?.type === MENU) ipcRenderer.send(MENU, event.data);
});

ipcRenderer.on(COMMAND, (_event, message: CommandMessage) => window.postMessage(message, '/'));

contextBridge.exposeInMainWorld(DESKTOP_BRIDGE, {
  pathOf: (file) => webUtils.getPathForFile(file),
} satisfies DesktopBridge);
