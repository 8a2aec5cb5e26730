import { once } from 'node:events';
import { type RequestListener, createServer, request as forward } from 'node:http';
import { type AddressInfo, type Socket, connect } from 'node:net';

/** A server on a free loopback port. The caller closes it. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { server, host, origin: `http://${host}`, close };
}

/** Records every request, and passes on only those for the made-up hosts that it is given, to their loopback ports. */
export async function startProxy(ports: Record<string, string | number>) {
  const seen: { url: string; authorization?: string }[] = [];
  const proxy = await serve((request, response) => {
    const { url = '', method, headers } = request;
    seen.push({ url, authorization: headers['proxy-authorization'] });
    const { host, pathname, search } = new URL(url);
    if (!ports[host]) return void response.writeHead(407).end();
    const onward = forward({ host: '127.0.0.1', port: ports[host], path: pathname + search, method, headers });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)));
    request.pipe(onward.on('error', () => response.destroy()));
  });
  proxy.server.on('connect', ({ url = '', headers }, socket) => {
    seen.push({ url, authorization: headers['proxy-authorization'] });
    if (!ports[url]) return void socket.destroy();
    const onward = connect(Number(ports[url]), '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  return { ...proxy, seen };
}
