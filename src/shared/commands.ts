export interface Command {
  label: string;
  /** The native menu that lists it, in the table's order. Only macOS has a `Pleat` menu; elsewhere it ends `File`. */
  menu?: 'Pleat' | 'File' | 'Edit' | 'View' | 'Conversation' | 'Help';
  /** A separator goes above it. */
  startsGroup?: true;
  /** Its menu item shows whether it is on. */
  isToggle?: true;
  /** A browser does this for itself. */
  isDesktopOnly?: true;
  /** In Electron's accelerator syntax. */
  shortcut?: string;
  /** For the web host, where the browser keeps `shortcut` for itself. */
  webShortcut?: string;
  /** Typed in the composer after a slash. */
  slash?: string;
}

/** Every command, declared once. Menus, the palette, shortcuts and slash commands read this table; the renderer runs them. */
export const COMMANDS = {
  'new-conversation': {
    label: 'New conversation',
    menu: 'File',
    shortcut: 'CmdOrCtrl+N',
    webShortcut: 'CmdOrCtrl+Alt+N',
    slash: 'new',
  },
  // A page may open the file chooser only on a key or a click of its own, so the native menu cannot offer this.
  attach: { label: 'Attach files…', slash: 'attach' },
  'new-project': { label: 'New project…', menu: 'File' },
  import: { label: 'Import…', menu: 'File', startsGroup: true, slash: 'import' },
  'import-folder': { label: 'Import a folder…', menu: 'File' },
  export: { label: 'Export…', menu: 'File', slash: 'export' },
  'back-up': { label: 'Back up now', menu: 'File', startsGroup: true, slash: 'backup' },
  restore: { label: 'Restore a backup…', menu: 'File', slash: 'restore' },
  settings: { label: 'Settings…', menu: 'Pleat', shortcut: 'CmdOrCtrl+,', slash: 'settings' },
  compact: { label: 'Compact', menu: 'Conversation', shortcut: 'CmdOrCtrl+Shift+K', slash: 'compact' },
  summarize: { label: 'Compact with a summary…', menu: 'Conversation' },
  fresh: { label: 'Start fresh…', menu: 'Conversation', slash: 'fresh' },
  'undo-compaction': { label: 'Undo compaction', menu: 'Conversation', slash: 'undo' },
  'redo-compaction': { label: 'Redo compaction', menu: 'Conversation', slash: 'redo' },
  pin: { label: 'Pin a note…', menu: 'Conversation', slash: 'pin' },
  'cancel-compaction': { label: 'Cancel compaction', menu: 'Conversation' },
  stop: { label: 'Stop', menu: 'Conversation', startsGroup: true, shortcut: 'CmdOrCtrl+.' },
  retry: { label: 'Retry', menu: 'Conversation', slash: 'retry' },
  fork: { label: 'Fork to a new conversation', menu: 'Conversation', slash: 'fork' },
  instructions: { label: 'Instructions…', menu: 'Conversation', startsGroup: true, slash: 'instructions' },
  'copy-conversation': { label: 'Copy conversation as Markdown', menu: 'Conversation', slash: 'copy' },
  rename: { label: 'Rename…', menu: 'Conversation', slash: 'rename' },
  star: { label: 'Star or unstar', menu: 'Conversation', shortcut: 'CmdOrCtrl+Shift+S', slash: 'star' },
  move: { label: 'Move to project…', menu: 'Conversation', slash: 'move' },
  archive: { label: 'Archive or unarchive', menu: 'Conversation', slash: 'archive' },
  delete: { label: 'Delete', menu: 'Conversation', startsGroup: true },
  'undo-delete': { label: 'Undo delete', menu: 'Conversation' },
  'next-conversation': {
    label: 'Next conversation',
    menu: 'Conversation',
    startsGroup: true,
    shortcut: 'CmdOrCtrl+Shift+]',
    webShortcut: 'CmdOrCtrl+Alt+]',
  },
  'previous-conversation': {
    label: 'Previous conversation',
    menu: 'Conversation',
    shortcut: 'CmdOrCtrl+Shift+[',
    webShortcut: 'CmdOrCtrl+Alt+[',
  },
  palette: { label: 'Command palette…', menu: 'View', shortcut: 'CmdOrCtrl+K' },
  search: { label: 'Search…', menu: 'Edit', shortcut: 'CmdOrCtrl+Shift+F', slash: 'search' },
  find: { label: 'Search this conversation…', menu: 'Edit', shortcut: 'CmdOrCtrl+F', slash: 'find' },
  outline: { label: 'Outline', menu: 'View', slash: 'outline' },
  'previous-prompt': { label: 'Previous prompt', menu: 'View', shortcut: 'CmdOrCtrl+[' },
  'next-prompt': { label: 'Next prompt', menu: 'View', shortcut: 'CmdOrCtrl+]' },
  'first-prompt': { label: 'Go to the start', menu: 'View', slash: 'top' },
  'next-region': { label: 'Next part of the window', menu: 'View', shortcut: 'F6' },
  'previous-region': { label: 'Previous part of the window', menu: 'View', shortcut: 'Shift+F6' },
  'toggle-transcript': {
    label: 'Show compacted messages',
    menu: 'View',
    startsGroup: true,
    isToggle: true,
    shortcut: 'CmdOrCtrl+Shift+E',
  },
  'toggle-panel': {
    label: 'Context panel',
    menu: 'View',
    isToggle: true,
    shortcut: 'CmdOrCtrl+Shift+H',
    slash: 'context',
  },
  'toggle-sidebar': { label: 'Sidebar', menu: 'View', isToggle: true, shortcut: 'CmdOrCtrl+B' },
  'toggle-archive': { label: 'Archived conversations', menu: 'View', isToggle: true },
  'theme-system': { label: 'System theme', menu: 'View', startsGroup: true, isToggle: true },
  'theme-light': { label: 'Light theme', menu: 'View', isToggle: true },
  'theme-dark': { label: 'Dark theme', menu: 'View', isToggle: true },
  'zoom-in': { label: 'Zoom in', menu: 'View', startsGroup: true, isDesktopOnly: true, shortcut: 'CmdOrCtrl+=' },
  'zoom-out': { label: 'Zoom out', menu: 'View', isDesktopOnly: true, shortcut: 'CmdOrCtrl+-' },
  'zoom-reset': { label: 'Actual size', menu: 'View', isDesktopOnly: true, shortcut: 'CmdOrCtrl+0' },
  shortcuts: { label: 'Keyboard shortcuts', menu: 'Help', shortcut: 'CmdOrCtrl+/', slash: 'shortcuts' },
} as const satisfies Record<string, Command>;

/** The desktop host runs this one itself, as it must work with no window open. */
export const NEW_WINDOW = { label: 'New window', shortcut: 'CmdOrCtrl+Shift+N' };

export type CommandId = keyof typeof COMMANDS;
