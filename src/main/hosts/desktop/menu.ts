import { app, BrowserWindow, ipcMain, Menu, type MenuItemConstructorOptions, type WebContents } from 'electron';
import type { CommandMessage, MenuMessage } from '../../../shared/bridge.ts';
import { type Command, type CommandId, COMMANDS } from '../../../shared/commands.ts';
import { isFromOurPage } from './security.ts';
import { frontWindow, openWindow } from './windows.ts';

const MENU: MenuMessage['type'] = 'pleat:menu';
const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };
const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** What each page last said. There is one menu, and it shows the state of the window in front. */
const states = new WeakMap<WebContents, MenuMessage>();

export function installMenu(): void {
  const isMac = process.platform === 'darwin';
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [
          { id: 'new-window', label: 'New window', accelerator: 'CmdOrCtrl+Shift+N', click: () => openWindow() },
          ...commandItems('File'),
          SEPARATOR,
          { role: isMac ? 'close' : 'quit' },
        ],
      },
      { role: 'editMenu' },
      { label: '&Conversation', submenu: commandItems('Conversation') },
      {
        label: '&View',
        submenu: [
          ...commandItems('View'),
          SEPARATOR,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'togglefullscreen' },
          SEPARATOR,
          { role: 'reload' },
          { role: 'toggleDevTools' },
        ],
      },
      { role: 'windowMenu' },
    ]),
  );

  ipcMain.on(MENU, (event, state: MenuMessage) => {
    if (!isFromOurPage(event) || !Array.isArray(state.disabled) || !Array.isArray(state.checked)) return;
    states.set(event.sender, state);
    showState();
  });
  app.on('browser-window-focus', showState);
  app.on('web-contents-created', (_event, contents) => addEditMenu(contents));
}

function commandItems(menu: Command['menu']): MenuItemConstructorOptions[] {
  return COMMAND_IDS.flatMap((id) => {
    const command: Command = COMMANDS[id];
    if (command.menu !== menu) return [];
    const type = id === 'toggle-transcript' ? 'checkbox' : 'normal';
    return { id, type, label: command.label, accelerator: command.shortcut, click: (_item, window) => run(id, window) };
  });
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

/** Electron has no right-click menu of its own. */
function addEditMenu(contents: WebContents): void {
  contents.on('context-menu', (_event, { isEditable, editFlags }) => {
    if (!isEditable && !editFlags.canCopy) return;
    Menu.buildFromTemplate([
      { role: 'cut', visible: isEditable, enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', visible: isEditable, enabled: editFlags.canPaste },
      { role: 'selectAll', visible: isEditable },
    ]).popup();
  });
}
