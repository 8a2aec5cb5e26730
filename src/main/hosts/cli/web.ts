import { FIRST_ROUTE, findDataFolder } from '../installation.ts';
import { startWebHost } from '../web/web-host.ts';
import { type Invocation, UsageError } from './invocation.ts';
import { stopRequested } from './signals.ts';

export async function run({ options: { port = '0' } }: Invocation): Promise<void> {
  if (typeof port !== 'string' || !/^\d+$/.test(port) || Number(port) > 65535) {
    throw new UsageError('--port takes a number from 0 to 65535.');
  }
  const stopping = stopRequested();
  const host = await startWebHost(findDataFolder(), Number(port));
  console.log(host.url + FIRST_ROUTE);
  await stopping;
  await host.close();
  process.exit();
}
