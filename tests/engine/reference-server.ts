import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const PROGRAM = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'));
const preload = (code: string) => ['--import', `data:text/javascript,${encodeURIComponent(code)}`];

/** The MCP project's reference server, as an entry of mcp.json. It writes its process id to the file. */
export function overStdio(pidFile: string) {
  const notePid = `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));`;
  return { command: process.execPath, args: [...preload(notePid), PROGRAM, 'stdio'] };
}

/** Left to itself it would listen on every interface. The caller ends it. */
export async function overHttp(port = 0) {
  const onLoopback = `import { Server } from 'node:net';
    const { listen } = Server.prototype;
    Server.prototype.listen = function () {
      return listen.call(this, ${port}, '127.0.0.1', () => process.send(this.address().port));
    };`;
  const child = spawn(process.execPath, [...preload(onLoopback), PROGRAM, 'streamableHttp'], {
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = once(child, 'exit');
  const [bound] = await once(child, 'message');
  const end = () => (child.kill('SIGKILL'), exited);
  return { port: bound as number, url: `http://127.0.0.1:${bound}/mcp`, end };
}
