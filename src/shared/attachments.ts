export interface Attachment {
  /** The SHA-256 of its bytes. Null when Pleat does not have them, as when an export left the file out. */
  id: string | null;
  name: string;
  mime: string;
  /** In bytes. */
  size: number;
}

/** The kinds of image that models read, and that are safe to show. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];

export function isImage({ id, mime }: Attachment): boolean {
  return id !== null && IMAGE_TYPES.includes(mime);
}
