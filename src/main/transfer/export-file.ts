import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { isImage } from '../../shared/attachments.ts';
import { PleatError } from '../../shared/errors.ts';
import type { ExportChoice, ExportFormat } from '../../shared/exports.ts';
import type { AttachmentPart } from '../history/items.ts';
import { Exporting } from '../store/exporting.ts';
import type { Store } from '../store/store.ts';
import { exportJson } from './export-json.ts';
import { exportMarkdown } from './export-markdown.ts';

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', json: 'json' };
const CHUNK_LENGTH = 64 * 1024;
/** JSON is parsed whole on its way back in, so attachments past this go beside it, in a zip. */
const MAX_INLINE_BYTES = 16 * 1024 * 1024;
/** At four bytes each, they stay under the 255 that file systems allow. */
const NAME_CHARACTERS = 56;

export function needsZip(store: Store, { conversation, format }: ExportChoice): boolean {
  if (conversation === null) return true;
  const attachments = format === 'json' ? new Exporting(store.sql).attachments(conversation) : [];
  return attachments.reduce((sum, { size }) => sum + size, 0) > MAX_INLINE_BYTES;
}

export function suggestName(store: Store, choice: ExportChoice, now: number): string {
  const { conversation, format } = choice;
  const title =
    conversation === null
      ? `Pleat ${new Date(now).toLocaleDateString('sv')}`
      : store.conversations.get(conversation).title;
  return `${safeName(title)}.${needsZip(store, choice) ? 'zip' : EXTENSIONS[format]}`;
}

/** A name that every system takes, and that is neither hidden nor a path. */
function safeName(title: string): string {
  const plain = title.normalize().replace(/[\p{C}\s<>:"/\\|?*]+/gu, ' ');
  const name = Array.from(plain)
    .slice(0, NAME_CHARACTERS)
    .join('')
    .replace(/^[ ._]+|[ .]+$/g, '');
  // An import takes a name that begins `file-` for an attachment's.
  return name.replace(/^file[-_]/, 'file ').replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i, '$1_') || 'Untitled';
}

function* inChunks(texts: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const text of texts) {
    chunk += text;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export function exportText(store: Store, conversation: string, format: ExportFormat): Iterable<string> {
  return inChunks(format === 'json' ? exportJson(store, conversation, false) : exportMarkdown(store, conversation));
}

/** A file for each conversation, and each attachment once. One file is read at a time. */
function exportZip(store: Store, conversations: string[], format: ExportFormat): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on('error', fail);
  const add = (name: string, read: () => Iterable<string | Buffer>, compress: boolean, done?: () => void): void =>
    zip.addReadStreamLazy(name, { compress, mode: 0o100600 }, (give) =>
      give(
        null,
        Readable.from(read(), { objectMode: false })
          .on('error', fail)
          .on('end', () => done?.()),
      ),
    );

  const attachments = new Map<string, string>();
  const locate = (part: AttachmentPart): string | undefined => {
    if (part.id === null) return undefined;
    const extension = isImage(part) ? `.${basename(part.mime)}` : (/\.\w{1,10}$/.exec(part.name)?.[0] ?? '');
    if (!attachments.has(part.id)) attachments.set(part.id, `attachments/file-${part.id}${extension}`);
    return attachments.get(part.id);
  };
  function textOf(conversation: string): Generator<string> {
    if (format === 'markdown') return exportMarkdown(store, conversation, locate);
    const stored = new Exporting(store.sql).attachments(conversation);
    for (const { id } of stored) attachments.set(id, `attachments/file-${id}`);
    return exportJson(store, conversation, true);
  }
  function* bytesOf(id: string): Generator<Buffer> {
    yield store.attachments.read(id) ?? Buffer.alloc(0);
  }
  // Which attachments there are is known only once the last conversation has been read.
  const finish = (): void => {
    for (const [id, name] of attachments) add(name, () => bytesOf(id), false);
    zip.end();
  };

  // Some file systems ignore case. No safe name has a tilde before it is numbered here.
  const uses = new Map<string, number>();
  for (const conversation of conversations) {
    const name = safeName(store.conversations.get(conversation).title.replaceAll('~', '-'));
    const use = (uses.get(name.toUpperCase()) ?? 0) + 1;
    uses.set(name.toUpperCase(), use);
    const file = `${name}${use > 1 ? ` ~${use}` : ''}.${EXTENSIONS[format]}`;
    add(file, () => inChunks(textOf(conversation)), true, conversation === conversations.at(-1) ? finish : undefined);
  }
  return output;
}

/** Writes a zip if the path says so or it is all of them, and returns how many conversations it holds. Hold a snapshot. */
export async function writeExport(
  store: Store,
  choice: ExportChoice,
  path: string,
  signal?: AbortSignal,
): Promise<number> {
  const { conversation, format } = choice;
  const ids =
    conversation === null
      ? store.conversations.overview().map(({ id }) => id)
      : [store.conversations.get(conversation).id];
  if (ids.length === 0) throw new PleatError('not-found', 'There are no conversations to export yet.');
  const isZip = conversation === null || /\.zip$/i.test(path);
  if (!isZip && needsZip(store, choice)) {
    throw new PleatError(
      'invalid-input',
      'This conversation’s attachments are too large for one JSON file. End the name with .zip.',
    );
  }
  const partial = join(dirname(path), `.pleat-${crypto.randomUUID()}.partial`);
  try {
    const source = isZip ? exportZip(store, ids, format) : exportText(store, conversation, format);
    await pipeline(source, createWriteStream(partial, { mode: 0o600, flush: true }), { signal });
    await rename(partial, path);
    return ids.length;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new PleatError(
      'storage',
      `Pleat could not write ${path}. Check the folder, and that the disk has room.`,
      error.message,
    );
  }
}
