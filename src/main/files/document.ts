import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { fileTypeFromBuffer } from 'file-type';
import { refuseFile } from '../../shared/attachments.ts';
import { formatCount } from '../../shared/format.ts';
import { MAX_TEXT_LENGTH } from '../../shared/limits.ts';
import { countText } from '../history/tokens.ts';

interface Extract {
  mime: string;
  text: string;
  warning?: string;
}

/** Its message is the cause, for the user. */
class Unreadable extends Error {}

const KINDS = 'Pleat reads images, PDFs, Word documents and text.';

/** Runs in a worker: a parser may take any time over a crooked file. */
export async function readDocument({ name, bytes }: { name: string; bytes: Uint8Array }): Promise<{
  mime: string;
  text: string;
  tokens: number;
  warning: string | null;
}> {
  const extract = await extractFrom(bytes).catch((error: unknown) => {
    throw refuseFile(name, error instanceof Unreadable ? error.message : 'It is damaged. Save or download it again.');
  });
  const text = extract.text.replace(/\r\n?/g, '\n').toWellFormed();
  if (!text.trim()) throw refuseFile(name, 'It has no text.');
  if (text.length > MAX_TEXT_LENGTH)
    throw refuseFile(name, `It has over ${formatCount(MAX_TEXT_LENGTH, 'character')}. Attach a part of it.`);
  return { mime: extract.mime, text, tokens: countText(text), warning: extract.warning ?? null };
}

async function extractFrom(bytes: Uint8Array): Promise<Extract> {
  const kind = await fileTypeFromBuffer(bytes);
  if (kind?.ext === 'pdf') return { mime: kind.mime, ...(await readPdf(bytes)) };
  if (kind?.ext === 'docx') return { mime: kind.mime, text: await readWord(bytes) };
  // Text may begin like anything: "BMW" is how a bitmap begins.
  const text = decode(bytes);
  if (text !== null && !text.includes('\0')) return { mime: 'text/plain', text };
  throw new Unreadable(explain(bytes, getBOMEncoding(bytes) ? undefined : kind));
}

function decode(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

function explain(bytes: Uint8Array, kind: { ext: string; mime: string } | undefined): string {
  if (kind?.ext === 'cfb')
    return 'It is an old Office file, such as a .doc, or has a password. Save it as .docx or PDF, without one.';
  if (kind?.ext === 'zip') return `It is a zip archive, or a damaged document. ${KINDS}`;
  if (kind?.mime.startsWith('image/'))
    return `Models cannot read ${kind.ext.toUpperCase()} images. Save it as JPEG or PNG.`;
  if (kind) return `It is in the ${kind.ext.toUpperCase()} format. ${KINDS}`;
  if (bytes.includes(0)) return `It is binary, or text that is not in UTF-8. ${KINDS}`;
  return 'Its text is not valid UTF-8. Save it with the UTF-8 encoding.';
}

async function readPdf(bytes: Uint8Array): Promise<Omit<Extract, 'mime'>> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('It has a password. Save a copy without one.') : error;
  });
  const pages = (await extractText(pdf)).text.map((page) => page.trim());
  const blank = pages.filter((page) => !page).length;
  if (blank === pages.length)
    throw new Unreadable('It has no text, as happens with a scan. Attach its pages as images.');
  return {
    text: pages.map((page, index) => `[Page ${index + 1}${page ? `]\n${page}` : ' has no text]'}`).join('\n\n'),
    warning: blank > 0 ? `No text on ${blank} of ${pages.length} pages` : undefined,
  };
}

async function readWord(bytes: Uint8Array): Promise<string> {
  const { default: mammoth } = await import('mammoth');
  return (await mammoth.extractRawText({ buffer: Buffer.from(bytes) })).value.trim();
}
