import { PleatError } from '../shared/errors.ts';

const MAX_BYTES = 20_000_000;
const TIMEOUT_MS = 20_000;
/** Never SVG, which is a document. */
const TYPES = ['image/png', 'image/apng', 'image/jpeg', 'image/gif', 'image/webp', 'image/avif', 'image/bmp'];

/** Sends nothing but the address, and goes by the content and not by what the server calls it. */
export async function fetchImage(request: typeof fetch, address: string): Promise<Blob> {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new PleatError('invalid-input', 'Images load only from web addresses with no name or password in them.');
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const bytes = await request(url.href, { credentials: 'omit', referrerPolicy: 'no-referrer', signal })
    .then(readBody)
    .catch((error: unknown) => {
      if (error instanceof PleatError) throw error;
      throw new PleatError('network', `${url.host} ${signal.aborted ? 'took too long' : 'cannot be reached'}.`);
    });
  const { default: imageType } = await import('image-type');
  const type = (await imageType(bytes))?.mime;
  if (!type || !TYPES.includes(type))
    throw new PleatError('invalid-result', 'That is not a PNG, JPEG, GIF, WebP, AVIF or BMP image.');
  return new Blob([bytes], { type });
}

async function readBody({ ok, status, body }: Response): Promise<Buffer<ArrayBuffer>> {
  if (!ok) {
    await body?.cancel();
    throw new PleatError('server', `The server answered with error ${status}.`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new PleatError('invalid-result', 'That image is over 20 MB.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
