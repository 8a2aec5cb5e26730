import { Readable } from 'node:stream';
// An MCP server that speaks only the revision of 2026-07-28. Run as a program, it serves standard input.
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { serve } from './loopback.ts';

function greeter() {
  const server = new McpServer({ name: 'greeter', version: '1' });
  server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'Good day' }] }));
  return server;
}

export const statelessOverStdio = { command: process.execPath, args: [import.meta.filename] };

/** The caller closes it. */
export function statelessOverHttp() {
  const handler = createMcpHandler(greeter, { legacy: 'reject' });
  return serve(async (request, response) => {
    const { url, method, headers } = request;
    const body = method === 'POST' ? Buffer.concat(await request.toArray()) : undefined;
    const reply = await handler.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    Readable.from(reply.body ?? []).pipe(response.writeHead(reply.status, Object.fromEntries(reply.headers)));
  });
}

if (import.meta.main) serveStdio(greeter, { legacy: 'reject' });
