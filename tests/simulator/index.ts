import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Api, CODEX_PATH } from './api.ts';
import { Director } from './director.ts';
import { Grants } from './grants.ts';
import { type Exchange, randomId } from './http.ts';
import { Issuer } from './issuer.ts';
import { open } from './memory.ts';
import { sendError } from './refusal.ts';
import type { Item, Options } from './types.ts';

export type { Gate } from './gate.ts';
export { lastUserText, textOf } from './items.ts';
export type { Item, Kind, Options, Reply, Request } from './types.ts';

type Controls = Pick<Director, 'requests' | 'malformed' | 'of' | 'next' | 'script' | 'always' | 'hold'>;

export interface Simulator extends Controls {
  origin: string;
  apiUrl: string;
  codexUrl: string;
  issuerUrl: string;
  /** A key of organization 'A'. */
  apiKey: string;
  /** A key of organization 'B'. */
  otherApiKey: string;
  addApiKey: (organization: string) => string;
  issuer: Issuer;
  open: (encryptedContent: string) => Item[];
  close: () => Promise<void>;
}

/** Starts a Responses server and an OAuth issuer on one loopback port. */
export async function startSimulator(options: Options = {}): Promise<Simulator> {
  // Idle connections stay open, so that a client never reuses one just as the server drops it.
  const server = createServer({ keepAliveTimeout: 0 }).listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const director = new Director();
  const grants = new Grants(origin);
  const issuer = new Issuer(origin, grants);
  const api = new Api(options, director, grants);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange: Exchange = {
      method: request.method ?? '',
      url: new URL(request.url ?? '', origin),
      headers: request.headers,
      response,
      closed: new Promise((resolve) =>
        response.on('close', () => resolve(response.writableEnded ? 'finished' : 'aborted')),
      ),
      raw: await buffer(request),
    };
    await (/^\/(v1|backend-api)\//.test(exchange.url.pathname) ? api : issuer).handle(exchange);
  }

  server.on('request', (request, response) => {
    serve(request, response).catch((error: unknown) => {
      if (response.destroyed) return;
      console.error('The simulator failed:', error);
      if (response.headersSent) response.destroy();
      else sendError(response, { status: 500, message: `The simulator failed: ${String(error)}` });
    });
  });

  function addKey(organization: string, key: string): string {
    api.keys.set(key, organization);
    return key;
  }

  const { requests, malformed, of, next, script, always, hold } = director;
  return {
    origin,
    apiUrl: `${origin}/v1`,
    codexUrl: origin + CODEX_PATH,
    issuerUrl: origin,
    apiKey: addKey('A', 'sk-simulator-organization-a'),
    otherApiKey: addKey('B', 'sk-simulator-organization-b'),
    addApiKey: (organization) => addKey(organization, randomId('sk-simulator-')),
    issuer,
    requests,
    malformed,
    of,
    next,
    script,
    always,
    hold,
    open,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
