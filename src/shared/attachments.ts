import { PleatError } from './errors.ts';
import { formatBytes } from './format.ts';
import { MAX_FILE_BYTES } from './limits.ts';

export interface Attachment {
  /** The SHA-256 of its bytes. Null when Pleat does not have them, as when an export left the file out. */
  id: string | null;
  name: string;
  mime: string;
  /** In bytes. */
  size: number;
}

/** A file that waits in a draft. */
export interface DraftFile extends Attachment {
  id: string;
  /** Names it among the files of all drafts. */
  key: number;
  tokens: number;
  /** The id of the smaller copy that the model is sent. */
  scaled: string | null;
  /** What the model will not get of it. */
  warning: string | null;
}

/** The kinds of image that models read, and that are safe to show. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];

export function isImage({ id, mime }: Pick<Attachment, 'id' | 'mime'>): boolean {
  return id !== null && IMAGE_TYPES.includes(mime);
}

export function refuseFile(name: string, cause: string): PleatError {
  return new PleatError('invalid-input', `“${name}” cannot be attached. ${cause}`);
}

export function checkFileSize(name: string, size: number): void {
  if (size === 0) throw refuseFile(name, 'It is empty.');
  if (size > MAX_FILE_BYTES)
    throw refuseFile(name, `It is ${formatBytes(size)}, and the limit is ${formatBytes(MAX_FILE_BYTES)}.`);
}
