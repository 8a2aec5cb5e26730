import { openStore } from '../../store/store.ts';
import { findDataFolder } from '../installation.ts';
import type { Invocation } from './invocation.ts';
import { oneLine } from './terminal.ts';

export function run({ options }: Invocation): void {
  const store = openStore(findDataFolder(), 'command');
  const conversations = store.conversations.overview();
  store.close();
  if (options.json) return void process.stdout.write(`${JSON.stringify(conversations)}\n`);
  if (conversations.length === 0) return console.error('There are no conversations yet.');
  const lines = conversations.map(({ id, title, messages }) => {
    return `${id}  ${String(messages).padStart(6)}  ${oneLine(title) || 'Untitled'}\n`;
  });
  process.stdout.write(lines.join(''));
}
