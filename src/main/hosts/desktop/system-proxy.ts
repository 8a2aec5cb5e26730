import { unescape } from 'node:querystring';
import { type AuthInfo, session } from 'electron';
import { type Proxy, proxyVariable } from '../proxy.ts';

const SCHEMES = ['http', 'https'];
const PROTOCOLS = /^(https?|socks[45]?|socks5h):$/;

let following: Promise<void> | undefined;

/** The variables win over the system's settings. Left alone, Chromium reads them only on Linux outside GNOME and KDE. */
export function followProxyVariables(): Promise<void> {
  return (following ??= applyVariables());
}

async function applyVariables(): Promise<void> {
  const rules = SCHEMES.flatMap((scheme) => {
    const { address } = proxyVariable(scheme, PROTOCOLS) ?? {};
    // Chromium's SOCKS5 always lets the proxy resolve names, which is what the "h" asks for.
    return address ? `${scheme}=${address.protocol.replace('5h', '5')}//${address.host}` : [];
  });
  if (rules.length === 0) return;
  const proxyBypassRules = (process.env.no_proxy || process.env.NO_PROXY || '').replaceAll(/\s+/g, ',');
  await session.defaultSession.setProxy({ proxyRules: rules.join(';'), proxyBypassRules });
}

export async function findProxy({ href, protocol }: URL): Promise<Proxy | null> {
  // Such as "PROXY proxy.example:8080;DIRECT".
  const host = /^\w+ ([^;]+)/.exec(await session.defaultSession.resolveProxy(href))?.[1];
  if (!host) return null;
  return { host, source: proxyVariable(protocol.slice(0, -1), PROTOCOLS)?.source ?? 'the system’s network settings' };
}

/** The name and password in the variable, for the proxy that it names and no one else. */
export function proxyLogin({ protocol }: URL, { isProxy, host }: AuthInfo): [string, string] | null {
  const { address } = proxyVariable(protocol.slice(0, -1), PROTOCOLS) ?? {};
  if (!isProxy || !address?.username || address.hostname.replaceAll(/[[\]]/g, '') !== host) return null;
  return [unescape(address.username), unescape(address.password)];
}
