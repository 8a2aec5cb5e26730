import { PleatError } from '../../shared/errors.ts';

const MAX_BYTES = 20_000_000;
const MAX_REDIRECTS = 5;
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
  const bytes = await getFromHost(request, url, signal)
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

/** The user agreed to one host. A redirect to any other could reach this computer or its network unseen. */
async function getFromHost(request: typeof fetch, first: URL, signal: AbortSignal): Promise<Response> {
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(url.href, { credentials: 'omit', redirect: 'manual', signal });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    if (next.host !== url.host || ![url.protocol, 'https:'].includes(next.protocol))
      throw new PleatError('invalid-result', `It leads on to ${next.protocol}//${next.host}, so it was not loaded.`);
    url = next;
  }
  throw new PleatError('invalid-result', 'It redirects too many times.');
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
