import type { Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { net, session } from 'electron';
import { type Proxy, namingProxy } from '../proxy.ts';

/** Chromium's network stack follows the system's proxy and certificates. It also opens `file:`, which is refused. */
export const systemFetch = namingProxy(async (input, init) => {
  const { protocol, href } = new URL(input instanceof Request ? input.url : input);
  if (protocol !== 'https:' && protocol !== 'http:') throw new TypeError(`Pleat does not fetch ${protocol} addresses.`);
  if (init?.redirect === 'manual') return getOnce(href, init.signal);
  return net.fetch(href, { credentials: 'omit', cache: 'no-store', bypassCustomProtocolHandlers: true, ...init });
}, findProxy);

/** A plain GET that hands a redirect back. `net.fetch` fails at one without saying where it leads. */
function getOnce(url: string, signal?: AbortSignal | null): Promise<Response> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = net.request({ url, redirect: 'manual', credentials: 'omit', cache: 'no-store' });
    signal?.addEventListener('abort', () => request.abort());
    request.on('abort', () => reject(new Error('The request was aborted.')));
    request.on('error', reject);
    request.on('redirect', (status, _method, location) => {
      resolve(new Response(null, { status, headers: { location } }));
      request.abort();
    });
    request.on('response', (message) => {
      const status = message.statusCode;
      // Electron's types do not say that it is a stream.
      const stream = message as unknown as Readable;
      stream.on('error', reject).once('close', () => request.abort());
      request.once('abort', () => stream.destroy(new Error('The request was aborted.')));
      const body = ReadableStream.from<Uint8Array>(stream);
      if (status >= 200 && status < 600) resolve(new Response(status === 200 ? body : null, { status }));
      if (status !== 200) request.abort();
    });
    request.end();
  });
}

async function findProxy(url: URL): Promise<Proxy | null> {
  // Such as "PROXY proxy.example:8080;DIRECT".
  const host = /^\w+ ([^;]+)/.exec(await session.defaultSession.resolveProxy(url.href))?.[1];
  if (!host) return null;
  // Only on Linux does Chromium read these.
  const names = process.platform === 'linux' ? ['all_proxy', `${url.protocol.slice(0, -1)}_proxy`] : [];
  const variable = names
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => process.env[name]?.includes(host));
  return { host, source: variable ?? 'the system’s network settings' };
}
