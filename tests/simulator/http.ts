import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';

/** One HTTP request, read in full, and the means to answer it. */
export interface Exchange {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  response: ServerResponse;
  closed: Promise<'finished' | 'aborted'>;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

export function randomId(prefix: string): string {
  return `${prefix}${randomBytes(16).toString('hex')}`;
}

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
