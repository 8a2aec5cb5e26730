import { PleatError, rootCause } from '../../shared/errors.ts';

const PASSWORD_ADVICE =
  'It asks for a name and password. Start Pleat with the right ones in HTTPS_PROXY, as http://name:password@host:port.';

export interface Proxy {
  /** Never with a name or password. */
  host: string;
  /** Where the setting came from. */
  source: string;
}

/** The proxy that the variables set for `http` or `https`. Throws unless it speaks one of these protocols. */
export function proxyVariable(scheme: string, protocols: RegExp): { address: URL; source: string } | null {
  const names = [`${scheme}_proxy`, 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  const source = names.find((name) => process.env[name]);
  if (!source) return null;
  const value = process.env[source] ?? '';
  const address = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (address && protocols.test(address.protocol)) return { address, source };
  throw new PleatError('settings', `Correct or unset ${source}. It should look like http://proxy.example:8080.`);
}

/** A fetch whose failures name the proxy that the request went to, if it went to one. */
export function namingProxy(
  fetcher: typeof fetch,
  find: (url: URL) => Promise<Proxy | null> | Proxy | null,
): typeof fetch {
  return async (input, init) => {
    const blame = async (advice: string, detail: string): Promise<void> => {
      const url = new URL(input instanceof Request ? input.url : input);
      const proxy = await find(url);
      if (!proxy) return;
      const message = `Pleat cannot reach ${url.host} through the proxy ${proxy.host}, set in ${proxy.source}. ${advice}`;
      throw new PleatError('network', message, detail);
    };
    const response = await fetcher(input, init).catch(async (error: unknown) => {
      if (!init?.signal?.aborted) await blame('Check the proxy, then try again.', rootCause(error).message);
      throw error;
    });
    if (response.status === 407) await blame(PASSWORD_ADVICE, 'HTTP 407');
    return response;
  };
}
