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

/**
 * Records every request, and passes on only those for the made-up hosts that it is given, to their loopback ports.
 * With a `login`, as `name:password`, it challenges whoever lacks it.
 */
export async function startProxy(ports: Record<string, string | number>, login?: string) {
  const seen: { url: string; authorization?: string }[] = [];
  const isStranger = (headers) => login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`;
  const proxy = await serve((request, response) => {
    const { url = '', method, headers } = request;
    seen.push({ url, authorization: headers['proxy-authorization'] });
    const { host, pathname, search } = new URL(url);
    if (isStranger(headers)) return void response.writeHead(407, { 'proxy-authenticate': 'Basic realm="x"' }).end();
    if (!ports[host]) return void response.writeHead(407).end();
    const onward = forward({ host: '127.0.0.1', port: ports[host], path: pathname + search, method, headers });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)));
    request.pipe(onward.on('error', () => response.destroy()));
  });
  proxy.server.on('connect', ({ url = '', headers }, socket) => {
    seen.push({ url, authorization: headers['proxy-authorization'] });
    if (isStranger(headers)) return void socket.end('HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm="x"\r\n\r\n');
    if (!ports[url]) return void socket.destroy();
    const onward = connect(Number(ports[url]), '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  return { ...proxy, seen };
}
