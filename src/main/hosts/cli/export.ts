import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EXPORT_FORMATS } from '../../../shared/exports.ts';
import { formatCount } from '../../../shared/format.ts';
import { openStore } from '../../store/store.ts';
import { exportText, needsZip, suggestName, writeExport } from '../../transfer/export-file.ts';
import { findDataFolder } from '../installation.ts';
import { type Invocation, UsageError } from './invocation.ts';
import { stopRequested } from './signals.ts';
import { forTerminal } from './terminal.ts';

export async function run({ options, operands: [id] }: Invocation): Promise<void> {
  const format = EXPORT_FORMATS.find((name) => name === (options.format ?? 'markdown'));
  if (!format) throw new UsageError('--format takes markdown or json.');
  if (Boolean(options.all) === (id !== undefined))
    throw new UsageError('Usage: pleat export ID, or pleat export --all');
  const choice = { conversation: id ?? null, format };
  const store = openStore(findDataFolder(), 'command');
  store.sql.holdSnapshot();
  if (id !== undefined && options.output === undefined) {
    for (const text of exportText(store, id, format)) await print(text);
    if (needsZip(store, choice))
      console.error('This may be too large to import. Add --output NAME.zip for a file that is not.');
  } else {
    let path = resolve((options.output as string | undefined) ?? '.');
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      path = join(path, suggestName(store, choice, Date.now()));
    const stopping = new AbortController();
    void stopRequested().then(() => stopping.abort());
    const count = await writeExport(store, choice, path, stopping.signal).catch((error: unknown) =>
      stopping.signal.aborted ? process.exit(130) : Promise.reject(error),
    );
    console.error(`Exported ${formatCount(count, 'conversation')} to ${forTerminal(path)}`);
  }
  store.close();
}

async function print(text: string): Promise<void> {
  const { stdout } = process;
  if (!stdout.write(stdout.isTTY ? forTerminal(text) : text)) await once(stdout, 'drain');
}
