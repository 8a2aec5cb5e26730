import { setTimeout as delay } from 'node:timers/promises';
import { checkFileSize, isImage, refuseFile } from '../../shared/attachments.ts';
import { READING_LIMITS } from '../../shared/limits.ts';
import type { AttachmentPart } from '../history/items.ts';
import { IMAGE_TOKENS } from '../history/tokens.ts';
import { findId } from '../store/attachments.ts';
import { OverLimit, runInWorker } from '../workers/run.ts';
import { mimeOf } from './mime.ts';

interface Upload {
  name: string;
  file: Blob;
  isUndecodable?: boolean;
  scaled?: Blob;
}

interface ReadFile {
  part: AttachmentPart;
  /** The bytes to store, by id. */
  contents: Map<string, Uint8Array>;
  tokens: number;
  warning: string | null;
}

/** Makes an attachment of a user's file, going by its content and never by its name. */
export async function readFile(upload: Upload, limits = READING_LIMITS): Promise<ReadFile> {
  const name = upload.name.toWellFormed();
  checkFileSize(name, upload.file.size);
  const contents = new Map<string, Uint8Array>();
  const keep = async (blob: Blob): Promise<{ id: string; bytes: Uint8Array }> => {
    // Receiving the file has copied it several times already. An immediate would run in the same turn of the loop.
    await delay(1);
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const id = await findId(bytes);
    contents.set(id, bytes);
    return { id, bytes };
  };
  const { id, bytes } = await keep(upload.file);
  const part: AttachmentPart = { type: 'attachment', id, name, mime: mimeOf(bytes), size: bytes.length };

  if (isImage(part)) {
    if (upload.isUndecodable) throw refuseFile(name, 'The image is damaged.');
    if (upload.scaled) part.scaled = { id: (await keep(upload.scaled)).id, size: upload.scaled.size };
    return { part, contents, tokens: IMAGE_TOKENS, warning: null };
  }
  try {
    const { mime, text, ...rest } = await runInWorker('document', { name, bytes }, undefined, limits);
    return { part: { ...part, mime, text }, contents, ...rest };
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    throw refuseFile(name, 'Reading it takes too much time or memory. Attach a part of it.');
  }
}
