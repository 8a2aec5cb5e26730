import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { STATUS_CODES, type Server, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { RPCHandler } from '@orpc/server/ws';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { RPC_PATH } from '../../../shared/bridge.ts';
import { PleatError } from '../../../shared/errors.ts';
import { type Engine, startEngine } from '../../engine.ts';
import { downloadsFolder } from '../../transfer/exports.ts';
import { RENDERER_FOLDER, VERSION } from '../installation.ts';
import { PAGE_HEADERS } from '../page-headers.ts';
import { savedAppearance } from '../saved-appearance.ts';
import { downloadOf, findRefusal, isAsset, tokenFor } from './admission.ts';
import { nodeFetch } from './node-fetch.ts';

export interface WebHost extends Pick<Engine, 'flush'> {
  /** With the token: whoever has it can read every conversation. */
  url: string;
  close(): Promise<void>;
}

/** Port 0 takes any free one. */
export async function startWebHost(dataFolder: string, port: number): Promise<WebHost> {
  const engine = startEngine({ dataFolder, version: VERSION, fetch: nodeFetch, environment: process.env });
  const token = randomBytes(24).toString('base64url');
  const handler = new RPCHandler(engine.router);
  const sockets = new WebSocketServer({ noServer: true, path: RPC_PATH });
  const serveFile = sirv(RENDERER_FOLDER, { dev: true });

  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(PAGE_HEADERS)));
    const refusal = findRefusal(request, tokenFor(request, token));
    if (refusal) return void response.writeHead(refusal.status, { 'Content-Type': 'text/plain' }).end(refusal.reason);
    response.setHeader('Cache-Control', isAsset(request) ? 'max-age=31536000, immutable' : 'no-store');
    const download = downloadOf(request);
    if (download) void serveDownload(response, join(downloadsFolder(dataFolder), download));
    else if (request.url?.startsWith('/?')) servePage(response, dataFolder);
    else serveFile(request, response);
  });

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const refusal = findRefusal(request, token);
    if (refusal) return void socket.end(`HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}\r\n\r\n`);
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on('error', () => webSocket.terminate());
      void handler.upgrade(webSocket, { context: {} });
    });
  });

  const close = async (): Promise<void> => {
    server.close();
    server.closeAllConnections();
    for (const webSocket of sockets.clients) webSocket.terminate();
    await engine.close();
  };

  try {
    return {
      url: `http://127.0.0.1:${await listen(server, port)}/?token=${token}`,
      flush: () => engine.flush(),
      close,
    };
  } catch (error) {
    await close();
    const message = `Port ${port} is taken or not allowed. Choose another, or leave out --port.`;
    throw new PleatError('invalid-input', message, String(error));
  }
}

/** The theme is in the page itself, so that its first paint is already right. */
function servePage(response: ServerResponse, dataFolder: string): void {
  const root = `<html data-theme="${savedAppearance(dataFolder).theme}"`;
  readFile(join(RENDERER_FOLDER, 'index.html'), 'utf8').then(
    (page) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(page.replace('<html', root)),
    () => response.writeHead(404).end(),
  );
}

/** The file goes once it has been sent whole. After a broken download it stays, for the browser's Retry. */
async function serveDownload(response: ServerResponse, path: string): Promise<void> {
  try {
    response.writeHead(200, {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': 'attachment',
      'Content-Length': (await stat(path)).size,
    });
    await pipeline(createReadStream(path), response);
    if (response.req.method === 'GET') await rm(path);
  } catch {
    if (!response.headersSent) response.writeHead(404).end();
  }
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
