import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { net, protocol } from 'electron';
import { lookup } from 'mrmime';
import { DESKTOP_SCHEME } from '../../../shared/bridge.ts';
import { RENDERER_FOLDER } from '../installation.ts';
import { PAGE_HEADERS } from '../page-headers.ts';

export const PAGE_URL = `${DESKTOP_SCHEME}://app/`;

/** Must precede Electron's `ready`. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: DESKTOP_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function serveRenderer(): void {
  protocol.handle(DESKTOP_SCHEME, async ({ url }) => {
    // Parsing has resolved every `..`, and the path is never decoded, so it cannot leave the folder.
    const { pathname, search } = new URL(url);
    if (import.meta.env.DEV) return net.fetch(`${process.env.ELECTRON_RENDERER_URL}${pathname}${search}`);
    const file = join(RENDERER_FOLDER, pathname === '/' ? 'index.html' : pathname);
    const headers = { ...PAGE_HEADERS, 'Content-Type': lookup(file) ?? 'application/octet-stream' };
    return readFile(file).then(
      (body) => new Response(body, { headers }),
      () => new Response(null, { status: 404 }),
    );
  });
}
