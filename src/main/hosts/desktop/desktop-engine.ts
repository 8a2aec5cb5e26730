import { createRouterClient } from '@orpc/server';
import { RPCHandler } from '@orpc/server/message-port';
import type { MessagePortMain } from 'electron';
import { type Engine, startEngine } from '../../engine.ts';
import { VERSION } from '../installation.ts';
import { fileDialogs } from './file-dialogs.ts';
import { withRescue } from './rescue.ts';
import { followSpelling } from './spelling.ts';
import { systemFetch } from './system-fetch.ts';
import { followProxyVariables } from './system-proxy.ts';

export interface DesktopEngine extends Pick<Engine, 'flush' | 'close'> {
  serve(port: MessagePortMain): void;
}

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
  // A dictionary is downloaded through the proxy too.
  followProxyVariables()
    .then(() => followSpelling(createRouterClient(engine.router)))
    .catch(console.error);
  const handler = new RPCHandler(engine.router);
  return {
    flush: () => engine.flush(),
    close: () => engine.close(),
    serve(port) {
      handler.upgrade(port, { context: {} });
      port.start();
    },
  };
}
