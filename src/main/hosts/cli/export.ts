import { once } from 'node:events';
import { openStore } from '../../store/store.ts';
import { exportJson } from '../../transfer/export-json.ts';
import { exportMarkdown } from '../../transfer/export-markdown.ts';
import { findDataFolder } from '../installation.ts';
import { type Invocation, UsageError } from './invocation.ts';
import { forTerminal } from './terminal.ts';

const WRITE_LENGTH = 64 * 1024;

export async function run({ options: { format = 'markdown' }, operands: [id = ''] }: Invocation): Promise<void> {
  if (format !== 'markdown' && format !== 'json') throw new UsageError('--format takes markdown or json.');
  const store = openStore(findDataFolder(), 'command');
  store.sql.holdSnapshot();
  let pending = '';
  for (const text of (format === 'json' ? exportJson : exportMarkdown)(store, id)) {
    pending += text;
    if (pending.length < WRITE_LENGTH) continue;
    await write(pending);
    pending = '';
  }
  await write(pending);
  store.close();
}

async function write(text: string): Promise<void> {
  const { stdout } = process;
  if (!stdout.write(stdout.isTTY ? forTerminal(text) : text)) await once(stdout, 'drain');
}
