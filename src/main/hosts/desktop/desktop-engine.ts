import { createRouterClient } from '@orpc/server';
import { RPCHandler } from '@orpc/server/message-port';
import { type MessagePortMain, net } from 'electron';
import { type Engine, startEngine } from '../../engine.ts';
import { VERSION } from '../installation.ts';
import { fileDialogs } from './file-dialogs.ts';
import { withRescue } from './rescue.ts';
import { followSpelling } from './spelling.ts';

export interface DesktopEngine extends Pick<Engine, 'close'> {
  serve(port: MessagePortMain): void;
}

/** Chromium's network stack follows the system's proxy and certificates. It also opens `file:`, which is refused. */
const systemFetch: typeof fetch = async (input, init) => {
  const { protocol } = new URL(input instanceof Request ? input.url : input);
  if (protocol !== 'https:' && protocol !== 'http:') throw new TypeError(`Pleat does not fetch ${protocol} addresses.`);
  return net.fetch(input instanceof URL ? input.href : input, {
    credentials: 'omit',
    cache: 'no-store',
    bypassCustomProtocolHandlers: true,
    ...init,
  });
};

export async function startDesktopEngine(dataFolder: string): Promise<DesktopEngine> {
  const engine = await withRescue(dataFolder, () =>
    startEngine({
      dataFolder,
      version: VERSION,
      fetch: systemFetch,
      environment: process.env,
      dialogs: fileDialogs,
    }),
  );
  followSpelling(createRouterClient(engine.router)).catch(console.error);
  const handler = new RPCHandler(engine.router);
  return {
    close: () => engine.close(),
    serve(port) {
      handler.upgrade(port, { context: {} });
      port.start();
    },
  };
}
