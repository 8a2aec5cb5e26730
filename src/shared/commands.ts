export interface Command {
  label: string;
  /** The native menu that lists it. */
  menu?: 'File' | 'Conversation' | 'View';
  /** In Electron's accelerator syntax. */
  shortcut?: string;
  /** Typed in the composer after a slash. */
  slash?: string;
}

/** Every command, declared once. Menus, shortcuts and slash commands read this table; the renderer runs them. */
export const COMMANDS = {
  'new-conversation': { label: 'New conversation', menu: 'File', shortcut: 'CmdOrCtrl+N', slash: 'new' },
  import: { label: 'Import…', menu: 'File', slash: 'import' },
  'import-folder': { label: 'Import a folder…', menu: 'File' },
  export: { label: 'Export…', menu: 'File', slash: 'export' },
  'back-up': { label: 'Back up now', menu: 'File', slash: 'backup' },
  restore: { label: 'Restore a backup…', menu: 'File', slash: 'restore' },
  settings: { label: 'Settings…', menu: 'File', shortcut: 'CmdOrCtrl+,', slash: 'settings' },
  compact: { label: 'Compact', menu: 'Conversation', shortcut: 'CmdOrCtrl+Shift+K', slash: 'compact' },
  summarize: { label: 'Compact with a summary…', menu: 'Conversation' },
  fresh: { label: 'Start fresh…', menu: 'Conversation', slash: 'fresh' },
  'undo-compaction': { label: 'Undo compaction', menu: 'Conversation', slash: 'undo' },
  'redo-compaction': { label: 'Redo compaction', menu: 'Conversation', slash: 'redo' },
  pin: { label: 'Pin a note…', menu: 'Conversation', slash: 'pin' },
  'cancel-compaction': { label: 'Cancel compaction', menu: 'Conversation' },
  stop: { label: 'Stop', menu: 'Conversation', shortcut: 'CmdOrCtrl+.' },
  retry: { label: 'Retry', menu: 'Conversation', slash: 'retry' },
  fork: { label: 'Fork to a new conversation', menu: 'Conversation', slash: 'fork' },
  instructions: { label: 'Instructions…', menu: 'Conversation', slash: 'instructions' },
  rename: { label: 'Rename…', menu: 'Conversation', slash: 'rename' },
  delete: { label: 'Delete…', menu: 'Conversation' },
  search: { label: 'Search…', menu: 'View', shortcut: 'CmdOrCtrl+Shift+F', slash: 'search' },
  find: { label: 'Search this conversation…', menu: 'View', shortcut: 'CmdOrCtrl+F', slash: 'find' },
  'toggle-transcript': { label: 'Show compacted messages', menu: 'View', shortcut: 'CmdOrCtrl+Shift+E' },
  'toggle-panel': { label: 'Context panel', menu: 'View', shortcut: 'CmdOrCtrl+Shift+H', slash: 'context' },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
