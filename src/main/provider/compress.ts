import { setImmediate } from 'node:timers/promises';

/** Well under the 1 MiB or so at which Sign in with ChatGPT refuses a plain body. */
const LARGEST_PLAIN_BYTES = 256 * 1024;
/** A few milliseconds of work, after which the main thread is given back. */
const SLICE_BYTES = 256 * 1024;

/** The library has one stream for the whole process, so bodies take turns. */
let queue: Promise<unknown> = Promise.resolve();

async function compress(text: string): Promise<Buffer<ArrayBuffer>> {
  const zstd = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  const bytes = Buffer.from(text);
  const parts: Uint8Array[] = [];
  zstd.reset();
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    await setImmediate();
    parts.push(zstd.compressChunk(bytes.subarray(start, start + SLICE_BYTES)));
  }
  return Buffer.concat([...parts, zstd.compressEnd()]);
}

/** A fetch that sends large bodies as zstd. */
export function compressing(fetcher: typeof fetch): typeof fetch {
  return async (url, init) => {
    const text = init?.body;
    if (typeof text !== 'string' || Buffer.byteLength(text) <= LARGEST_PLAIN_BYTES) return fetcher(url, init);
    const body = queue.then(() => compress(text));
    queue = body.then(
      () => {},
      () => {},
    );
    const headers = new Headers(init?.headers);
    headers.set('content-encoding', 'zstd');
    return fetcher(url, { ...init, headers, body: await body });
  };
}
