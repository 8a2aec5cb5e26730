import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import type { Dispatcher, RequestInit } from 'undici';
import { isLoopback } from '../../../shared/local-servers.ts';
import { type Proxy, namingProxy, proxyVariable } from '../proxy.ts';

/** By the proxy's address. The empty one goes direct. */
const dispatchers = new Map<string, Dispatcher>();
let trustsSystem = false;

/** As in a browser, this computer's own servers are never reached through a proxy. */
function findProxy(url: URL): (Proxy & { uri: string }) | null {
  if (isLoopback(url.href) || !getProxyForUrl(url.href)) return null;
  const variable = proxyVariable(url.protocol.slice(0, -1), /^https?:$/);
  return variable && { host: variable.address.host, source: variable.source, uri: variable.address.href };
}

/** Follows the proxy variables and the system's certificates, and leaves it to the caller to say how long is too long. */
export const nodeFetch = namingProxy(async (input, init) => {
  const url = new URL(input instanceof Request ? input.url : input);
  const uri = findProxy(url)?.uri ?? '';
  // Loaded on first use, to keep them out of start-up.
  const { Agent, fetch, ProxyAgent } = await import('undici');
  if (!trustsSystem && (uri || url.protocol === 'https:')) {
    setDefaultCACertificates([...getCACertificates('default'), ...getCACertificates('system')]);
    trustsSystem = true;
  }
  const dispatcher =
    dispatchers.get(uri) ??
    (uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent()).compose(
      // The default is five minutes, and a V1 compaction sends nothing until it is done.
      (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    );
  dispatchers.set(uri, dispatcher);
  return fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown> as Promise<Response>;
}, findProxy);
