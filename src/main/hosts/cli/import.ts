import { formatCount } from '../../../shared/format.ts';
import type { ImportProgress, ImportReport } from '../../../shared/transfer.ts';
import { runInWorker } from '../../workers/run.ts';
import { findDataFolder } from '../installation.ts';
import type { Invocation } from './invocation.ts';
import { stopRequested } from './signals.ts';
import { oneLine } from './terminal.ts';

const EXIT_SKIPPED = 3;
const EXIT_CANCELLED = 130;
const CLEAR_LINE = '\r\x1b[K';

function showProgress({ fraction, added, updated, unchanged, file }: ImportProgress): void {
  const line = `Importing ${Math.floor(fraction * 100)}% · ${formatCount(added + updated + unchanged, 'conversation')} · ${file}`;
  process.stderr.write(CLEAR_LINE + oneLine(line).slice(0, (process.stderr.columns || 80) - 1));
}

function describe({ added, updated, unchanged, messages, skipped, warnings, isCancelled }: ImportReport): string {
  const counts = `${formatCount(added, 'conversation')} added, ${updated} updated, ${unchanged} unchanged, ${skipped.length} skipped`;
  return [
    ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...warnings.map(({ name, reason }) => `Note on ${name}: ${reason}`),
    `${isCancelled ? 'Cancelled. ' : ''}${counts}. ${formatCount(messages, 'message')} added.`,
  ]
    .map(oneLine)
    .join('\n');
}

export async function run({ options, operands: paths }: Invocation): Promise<void> {
  const { stderr, stdout } = process;
  const controller = new AbortController();
  void stopRequested().then(() => controller.abort());
  const report = await runInWorker(
    'import',
    { dataFolder: findDataFolder(), paths },
    { signal: controller.signal, onProgress: stderr.isTTY ? showProgress : undefined },
  ).finally(() => stderr.isTTY && stderr.write(CLEAR_LINE));
  const { type: _, ...fields } = report;
  const code = report.isCancelled ? EXIT_CANCELLED : report.skipped.length > 0 ? EXIT_SKIPPED : 0;
  // Listening for the launcher's end keeps the process alive, so it exits by hand.
  stdout.write(`${options.json ? JSON.stringify(fields) : describe(report)}\n`, () => process.exit(code));
}
