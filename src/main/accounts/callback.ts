import { once } from 'node:events';
import { type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PleatError } from '../../shared/errors.ts';
import { unlessAborted } from '../runtime/abort.ts';
import { type CallbackPage, callbackPage } from './callback-page.ts';

export const CALLBACK_PATH = '/auth/callback';

export interface Callback {
  port: number;
  /** Waits for the browser to come back with a code, and gives its whole query. */
  wait(signal: AbortSignal): Promise<URLSearchParams>;
  /** Answers the browser, which is kept waiting so that its page tells the truth, and frees the port. */
  close(page: CallbackPage): void;
}

function show(response: ServerResponse, page: CallbackPage): void {
  response.writeHead(page === 'done' ? 200 : 400, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    'cache-control': 'no-store',
    connection: 'close',
  });
  response.end(callbackPage(page));
}

/** Listens on loopback for the redirect that carries `state`. Any other request leaves the sign-in waiting. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const waiting: ServerResponse[] = [];
  const server = createServer();
  const arrival = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const [path, ...rest] = (request.url ?? '').split('?');
      const query = new URLSearchParams(rest.join('?'));
      if (path !== CALLBACK_PATH || query.get('state') !== state) return show(response, 'stale');
      waiting.push(response);
      resolve(query);
    });
  });

  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === 'EADDRINUSE' ? 'another program is using it' : 'this computer does not allow it';
    throw new PleatError(
      'sign-in-failed',
      `Signing in by browser needs port ${port}, and ${reason}. Sign in with a device code instead.`,
      error.message,
    );
  });

  return {
    port: (server.address() as AddressInfo).port,
    close(page) {
      for (const response of waiting.splice(0)) show(response, page);
      server.close();
    },
    async wait(signal) {
      const query = await unlessAborted(arrival, signal);
      if (query.has('code') && !query.has('error')) return query;
      const error = query.get('error')?.slice(0, 64);
      const message =
        error === 'access_denied'
          ? 'The sign-in was declined in the browser. Try again, or use an API key.'
          : 'OpenAI did not complete the sign-in. Try again.';
      throw new PleatError('sign-in-failed', message, error);
    },
  };
}
