import type { MenuItemConstructorOptions as Item } from 'electron';
import { COMMANDS, type Command, type CommandId, NEW_WINDOW } from '../../../shared/commands.ts';

export interface MenuActions {
  run: (command: CommandId, window: unknown) => void;
  openWindow: () => void;
  openDataFolder: () => void;
  reload: () => void;
}

export function separated(groups: Item[][]): Item[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index === 0 ? group : [{ type: 'separator' }, ...group]));
}

/** The commands come from their table. What is added here belongs to the platform, not to the page. */
export function menuTemplate(platform: NodeJS.Platform, actions: MenuActions): Item[] {
  const isMac = platform === 'darwin';
  const onMac = (...items: Item[]): Item[] => (isMac ? items : []);
  const elsewhere = (...items: Item[]): Item[] => (isMac ? [] : items);

  function itemOf(id: CommandId): Item {
    const { label, shortcut, isToggle }: Command = COMMANDS[id];
    const type = isToggle ? 'checkbox' : 'normal';
    return { id, type, label, accelerator: shortcut, click: (_item, window) => actions.run(id, window) };
  }

  function groupsOf(menu: Command['menu']): Item[][] {
    const groups: Item[][] = [[]];
    for (const [id, command] of Object.entries(COMMANDS) as [CommandId, Command][]) {
      if (command.menu !== menu) continue;
      if (command.startsGroup) groups.push([]);
      groups.at(-1)?.push(itemOf(id));
    }
    return groups;
  }

  const [creating = [], ...file] = groupsOf('File');
  const application = groupsOf('Pleat').flat();
  const about: Item = { role: 'about', label: 'About Pleat' };
  const newWindow: Item = {
    id: 'new-window',
    label: NEW_WINDOW.label,
    accelerator: NEW_WINDOW.shortcut,
    click: actions.openWindow,
  };
  // Where "+" needs Shift, or has a key of its own, it must zoom in as "=" does.
  const plus: Item = { ...itemOf('zoom-in'), id: 'zoom-plus', accelerator: 'CmdOrCtrl+Plus', visible: false };

  return [
    ...onMac({
      label: 'Pleat',
      submenu: separated([
        [about],
        application,
        [{ role: 'services' }],
        [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }],
        [{ role: 'quit' }],
      ]),
    }),
    {
      label: '&File',
      submenu: separated([
        [...creating, newWindow],
        ...file,
        elsewhere(...application),
        [isMac ? { role: 'close' } : { role: 'quit' }],
      ]),
    },
    {
      label: '&Edit',
      submenu: separated([
        [{ role: 'undo' }, { role: 'redo' }],
        [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll', label: 'Select all' }],
        ...groupsOf('Edit'),
        onMac({ label: 'Speech', submenu: [{ role: 'startSpeaking' }, { role: 'stopSpeaking' }] }),
      ]),
    },
    {
      label: '&View',
      submenu: separated([
        ...groupsOf('View'),
        [plus, { role: 'togglefullscreen', label: 'Full screen' }],
        [
          { id: 'reload', label: 'Reload', accelerator: 'CmdOrCtrl+R', click: actions.reload },
          { role: 'toggleDevTools', label: 'Developer tools' },
        ],
      ]),
    },
    { label: '&Conversation', submenu: separated(groupsOf('Conversation')) },
    { role: 'windowMenu', label: '&Window' },
    {
      role: 'help',
      label: '&Help',
      submenu: separated([
        ...groupsOf('Help'),
        [{ id: 'data-folder', label: 'Open the data folder', click: actions.openDataFolder }],
        elsewhere(about),
      ]),
    },
  ];
}
