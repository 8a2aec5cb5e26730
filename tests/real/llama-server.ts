import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { TINY_MODEL } from './tiny-model.ts';

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** llama.cpp's server on loopback, with the tiny model. */
export async function startLlamaServer(window: number) {
  const folder = mkdtempSync(join(tmpdir(), 'pleat-llama-'));
  writeFileSync(join(folder, 'tiny.gguf'), TINY_MODEL);
  const port = await freePort();
  const args = `-m tiny.gguf -c ${window} -np 1 -t 1 --chat-template chatml --offline --host 127.0.0.1 --port ${port}`;
  const server = spawn(process.env.LLAMA_SERVER!, args.split(' '), {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close');
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const stop = async () => {
    server.kill();
    await closed;
    rmSync(folder, { recursive: true });
  };

  const origin = `http://127.0.0.1:${port}`;
  try {
    await vi.waitFor(async () => assert((await fetch(`${origin}/health`)).ok), { timeout: 60_000 });
  } catch (cause) {
    await stop();
    throw new Error(`llama-server did not start:\n${log}`, { cause });
  }
  return { url: `${origin}/v1`, stop };
}
