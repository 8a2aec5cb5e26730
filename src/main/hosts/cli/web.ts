import { setTimeout } from 'node:timers/promises';
import { FIRST_ROUTE, findDataFolder } from '../installation.ts';
import { type WebHost, startWebHost } from '../web/web-host.ts';
import { type Invocation, UsageError } from './invocation.ts';
import { stopRequested } from './signals.ts';
import { oneLine } from './terminal.ts';

const PAUSE_MS = 1000;
const ADVICE =
  'If the disk is full, make some room, and Pleat saves and stops. Or copy the text from the page, and press Ctrl+C again.';

export async function run({ options: { port = '0' } }: Invocation): Promise<void> {
  if (typeof port !== 'string' || !/^\d+$/.test(port) || Number(port) > 65535) {
    throw new UsageError('--port takes a number from 0 to 65535.');
  }
  const stopping = stopRequested();
  const host = await startWebHost(findDataFolder(), Number(port));
  console.log(host.url + FIRST_ROUTE);
  const isByHand = (await stopping) === 'SIGINT';
  if (isByHand) await waitForRoom(host);
  const lost = host.flush();
  await host.close();
  if (lost.length > 0) console.error(`Pleat stopped without saving:\n${listed(lost)}`);
  process.exit(lost.length > 0 ? 1 : 0);
}

/** Keeps serving while the disk refuses a reply, until it is saved or the user insists. */
async function waitForRoom(host: WebHost): Promise<void> {
  const unsaved = host.flush();
  if (unsaved.length === 0) return;
  console.error(`Pleat could not save:\n${listed(unsaved)}\n${ADVICE}`);
  // The first Ctrl+C arrives twice, and must not answer its own question.
  const insisting = setTimeout(PAUSE_MS).then(stopRequested);
  while (host.flush().length > 0) if (await Promise.race([insisting, setTimeout(PAUSE_MS)])) return;
}

function listed(losses: string[]): string {
  return losses.map((loss) => `  ${oneLine(loss)}`).join('\n');
}
