import { MB } from '../../../shared/limits.ts';
import { checkInflation, refusal } from './limits.ts';

/**
 * The library does not say how much input it used, so a slice gets more room than it can honestly need.
 * It also spends eight bytes of heap on each byte that it gives back, so slices are small.
 */
const SLICE_BYTES = 128;
const ROOM_BYTES = 5 * MB;

export async function* inflateZstd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const zstd = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  zstd.reset();
  let packed = 0;
  let inflated = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      let bytes: Uint8Array;
      try {
        bytes = zstd.decompressChunk(chunk.subarray(start, start + SLICE_BYTES), ROOM_BYTES);
      } catch {
        throw refusal('Its zstd compression is damaged.');
      }
      checkInflation((packed += SLICE_BYTES), (inflated += bytes.length));
      yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    }
  }
  if (inflated === 0) throw refusal('It is empty, or its zstd compression is cut off.');
}
