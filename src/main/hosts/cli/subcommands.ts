import type { ParseArgsOptionsConfig } from 'node:util';
import type { Invocation } from './invocation.ts';

interface Subcommand {
  usage: string;
  summary: string;
  options?: ParseArgsOptionsConfig;
  operands: [least: number, most: number];
  /** Each loads only its own code, which keeps `pleat list` quick. */
  load(): Promise<{ run: (invocation: Invocation) => Promise<void> | void }>;
}

export const SUBCOMMANDS = new Map<string, Subcommand>([
  ['', { usage: 'pleat', summary: 'Open the desktop app', operands: [0, 0], load: () => import('./open.ts') }],
  [
    'web',
    {
      usage: 'pleat web [--port N]',
      summary: 'Serve the app to a browser on this computer',
      options: { port: { type: 'string' } },
      operands: [0, 0],
      load: () => import('./web.ts'),
    },
  ],
  [
    'list',
    {
      usage: 'pleat list [--json]',
      summary: 'List conversations, newest first',
      options: { json: { type: 'boolean' } },
      operands: [0, 0],
      load: () => import('./list.ts'),
    },
  ],
  [
    'import',
    {
      usage: 'pleat import PATH… [--json]',
      summary: 'Import from ChatGPT, Claude, Codex or Pleat',
      options: { json: { type: 'boolean' } },
      operands: [1, Infinity],
      load: () => import('./import.ts'),
    },
  ],
  [
    'search',
    {
      usage: 'pleat search QUERY [--conversation ID] [--limit N] [--recall] [--json]',
      summary: 'Search messages, best first',
      options: {
        conversation: { type: 'string' },
        limit: { type: 'string' },
        recall: { type: 'boolean' },
        json: { type: 'boolean' },
      },
      operands: [1, Infinity],
      load: () => import('./search.ts'),
    },
  ],
  [
    'export',
    {
      usage: 'pleat export ID|--all [--format markdown|json] [--output PATH]',
      summary: 'Print or save a conversation, or all',
      options: { format: { type: 'string' }, output: { type: 'string' }, all: { type: 'boolean' } },
      operands: [0, 1],
      load: () => import('./export.ts'),
    },
  ],
  ['backup', { usage: 'pleat backup', summary: 'Back up now', operands: [0, 0], load: () => import('./backup.ts') }],
  [
    'restore',
    {
      usage: 'pleat restore [NAME]',
      summary: 'List the backups, or restore one',
      operands: [0, 1],
      load: () => import('./restore.ts'),
    },
  ],
]);
