import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { DOWNLOADS_PATH } from '../../../shared/bridge.ts';

export interface Refusal {
  status: number;
  reason: string;
}

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** The bundle's files have hashed names and hold nothing private, and the page asks for them with no token. */
export function isAsset({ url = '' }: IncomingMessage): boolean {
  return /^\/assets\/[\w-][\w.-]*$/.test(url);
}

/** The id of the export that is asked for, if one is. */
export function downloadOf({ url = '' }: IncomingMessage): string | undefined {
  return new RegExp(`^${DOWNLOADS_PATH}([\\da-f-]{36}(?:\\.zip)?)\\?`).exec(url)?.[1];
}

/** The token that a request for a file must carry, given the launch's. */
export function tokenFor(request: IncomingMessage, token: string): string | null {
  const download = downloadOf(request);
  if (download) return hash('sha256', token + download, 'base64');
  return isAsset(request) ? null : token;
}

/** Host stops DNS rebinding, Origin stops other sites, and the token stops other users of this computer. */
export function findRefusal({ headers, url = '' }: IncomingMessage, token: string | null): Refusal | null {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return { status: 403, reason: 'Pleat answers only at 127.0.0.1 and localhost.' };
  if (origin !== undefined && origin !== `http://${host}`) {
    return { status: 403, reason: 'Pleat does not answer other sites.' };
  }
  const given = URL.parse(url, `http://${host}`)?.searchParams.get('token') ?? '';
  if (token === null || timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'))) return null;
  return { status: 401, reason: 'Open the full address that Pleat printed. Its token changes at each launch.' };
}
