import { setImmediate } from 'node:timers/promises';
import { Serial } from '../../shared/serial.ts';

/** Well under the 1 MiB or so at which Sign in with ChatGPT refuses a plain body. */
const LARGEST_PLAIN_BYTES = 256 * 1024;
/** A few milliseconds of work, after which the main thread is given back. */
const SLICE_BYTES = 256 * 1024;

/** The library has one stream for the whole process, so bodies take turns. */
const serial = new Serial();

async function compress(plain: Blob): Promise<Buffer<ArrayBuffer>> {
  const zstd = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  const parts: Uint8Array[] = [];
  zstd.reset();
  for (let start = 0; start < plain.size; start += SLICE_BYTES) {
    await setImmediate();
    parts.push(zstd.compressChunk(new Uint8Array(await plain.slice(start, start + SLICE_BYTES).arrayBuffer())));
  }
  return Buffer.concat([...parts, zstd.compressEnd()]);
}

/** A fetch that sends large bodies as zstd. */
export function compressing(fetcher: typeof fetch): typeof fetch {
  return async (url, init) => {
    const plain = init?.body;
    if (!(plain instanceof Blob) || plain.size <= LARGEST_PLAIN_BYTES) return fetcher(url, init);
    const body = serial.run(() => compress(plain));
    const headers = new Headers(init?.headers);
    headers.set('content-encoding', 'zstd');
    return fetcher(url, { ...init, headers, body: await body });
  };
}
