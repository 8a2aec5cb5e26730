/** Matched against the first bytes, read as Latin-1. */
const SIGNATURES = [
  ['application/json', /^(\xef\xbb\xbf)?\s*[[{]/],
  // oxlint-disable-next-line no-control-regex
  ['application/zip', /^PK(\x03\x04|\x05\x06)/],
  ['application/zstd', /^\x28\xb5\x2f\xfd/],
  ['application/pdf', /^%PDF-/],
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['text/plain; charset=utf-16', /^(\xff\xfe|\xfe\xff)/],
] as const;

export function mimeOf(bytes: Uint8Array): (typeof SIGNATURES)[number][0] | 'application/octet-stream' {
  const head = Buffer.from(bytes.subarray(0, 4096)).toString('latin1');
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0] ?? 'application/octet-stream';
}
