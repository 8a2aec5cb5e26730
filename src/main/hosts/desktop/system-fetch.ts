import type { Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { type ClientRequest, type IncomingMessage, net } from 'electron';
import { isLoopback } from '../../../shared/local-servers.ts';
import { namingProxy } from '../proxy.ts';
import { findProxy, followProxyVariables, proxyLogin } from './system-proxy.ts';

const WITHOUT_BODY = [204, 205, 304];

/**
 * Chromium's network stack, which follows the system's proxy and certificates. Electron's own `net.fetch` cannot give
 * a proxy its password, fails at a redirect without saying where it leads, and opens `file:` addresses.
 */
export const systemFetch = namingProxy(async (input, init) => {
  // The signal stays out: a Request follows it only while the Request itself is not collected.
  const asked = new Request(input, { ...init, signal: null });
  const { url, method, redirect } = asked;
  if (!isLoopback(url)) await followProxyVariables();
  const body = asked.body ? Buffer.from(await asked.arrayBuffer()) : undefined;
  const signal = init?.signal;
  signal?.throwIfAborted();

  const headers = Object.fromEntries(asked.headers);
  const request = net.request({ url, method, headers, redirect, credentials: 'omit', cache: 'no-store' });
  return new Promise((resolve, reject) => {
    let stream: Readable | undefined;
    const fail = (error: Error): void => {
      reject(error);
      stream?.destroy(error);
      stop();
    };
    const abort = (): void => fail(signal?.reason as Error);
    const stop = (): void => {
      signal?.removeEventListener('abort', abort);
      request.abort();
    };
    const answer = (status: number, location?: string): void => {
      resolve(new Response(null, { status, headers: location ? { location } : {} }));
      stop();
    };
    signal?.addEventListener('abort', abort);
    request.on('error', fail);
    request.on('redirect', (status, _method, location) => redirect === 'manual' && answer(status, location));
    logIn(request, new URL(url), () => answer(407));
    request.on('response', (message) => {
      // Electron's types do not say that it is a stream.
      stream = (message as unknown as Readable).on('error', reject).once('close', stop);
      try {
        resolve(toResponse(message, stream));
      } catch (error) {
        fail(error as Error);
      }
    });
    request.end(body);
  });
}, findProxy);

/** A proxy that asks again has refused the password. */
function logIn(request: ClientRequest, url: URL, onRefused: () => void): void {
  let hasTried = false;
  request.on('login', (challenge, answer) => {
    const login = hasTried ? null : proxyLogin(url, challenge);
    hasTried ||= challenge.isProxy;
    if (login) answer(...login);
    else if (challenge.isProxy) onRefused();
    else answer();
  });
}

/** Throws for a status or a header that HTTP does not allow. */
function toResponse({ statusCode: status, rawHeaders }: IncomingMessage, stream: Readable): Response {
  const headers = new Headers();
  // Chromium reads a header as UTF-8, and Headers takes its bytes.
  for (let at = 0; at < rawHeaders.length; at += 2)
    headers.append(rawHeaders[at] ?? '', Buffer.from(rawHeaders[at + 1] ?? '').toString('latin1'));
  if (WITHOUT_BODY.includes(status)) return (stream.resume(), new Response(null, { status, headers }));
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void stream.destroy(),
  });
  return new Response(body, { status, headers });
}
