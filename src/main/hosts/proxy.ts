import { PleatError, rootCause } from '../../shared/errors.ts';

export interface Proxy {
  /** Never with a name or password. */
  host: string;
  /** Where the setting came from. */
  source: string;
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
    if (response.status === 407) await blame('It asks for a name and password.', 'HTTP 407');
    return response;
  };
}
