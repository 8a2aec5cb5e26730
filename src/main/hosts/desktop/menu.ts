import { join } from 'node:path';
import { BrowserWindow, Menu, type WebContents, app, ipcMain, shell } from 'electron';
import type { CommandMessage, MenuMessage } from '../../../shared/bridge.ts';
import { COMMANDS, type CommandId } from '../../../shared/commands.ts';
import { APP_FOLDER, VERSION } from '../installation.ts';
import { reload } from './leaving.ts';
import { menuTemplate } from './menu-template.ts';
import { isFromOurPage } from './security.ts';
import { frontWindow, openWindow } from './windows.ts';

const MENU: MenuMessage['type'] = 'pleat:menu';
const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** What each page last said. There is one menu, and it shows the state of the window in front. */
const states = new WeakMap<WebContents, MenuMessage>();

export function installMenu(dataFolder: string): void {
  app.setAboutPanelOptions({
    applicationName: 'Pleat',
    applicationVersion: VERSION,
    iconPath: join(APP_FOLDER, 'build/icon.png'),
  });
  const template = menuTemplate(process.platform, {
    run,
    reload() {
      const window = frontWindow();
      if (window) reload(window);
    },
    openWindow: () => openWindow(),
    openDataFolder: () => void shell.openPath(dataFolder),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));

  ipcMain.on(MENU, (event, state: MenuMessage) => {
    if (!isFromOurPage(event) || !Array.isArray(state.disabled) || !Array.isArray(state.checked)) return;
    states.set(event.sender, state);
    showState();
  });
  app.on('browser-window-focus', showState);
}

function run(command: CommandId, chosenIn: unknown): void {
  const window = chosenIn instanceof BrowserWindow ? chosenIn : frontWindow();
  if (!window) return openWindow();
  const message: CommandMessage = { type: 'pleat:command', command };
  window.webContents.send(message.type, message);
  // A checkbox flips itself when clicked, but only the page knows whether the command took.
  showState();
}

function showState(): void {
  const window = frontWindow();
  const state = window && states.get(window.webContents);
  for (const id of COMMAND_IDS) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (!item) continue;
    item.enabled = !state?.disabled.includes(id);
    if (item.type === 'checkbox') item.checked = state?.checked.includes(id) ?? false;
  }
}
