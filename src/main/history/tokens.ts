import { isImage } from '../../shared/attachments.ts';
import { type Item, attachmentsOf, fullTextOf } from './items.ts';
import { asPlainMessage } from './notes.ts';

const ITEM_OVERHEAD = 4;
export const IMAGE_TOKENS = 1844;

/** An estimate. Usage that the server reports corrects it. */
export function countText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

/** Base64 of the plain text, plus an envelope of about 650 bytes. */
function countEncrypted(content: string): number {
  return Math.ceil(Math.max(0, (content.length * 3) / 4 - 650) / 4);
}

export function countImages(item: Item): number {
  if (item.type !== 'message') return 0;
  return item.content.filter((part) => part.type === 'input_image' || (part.type === 'attachment' && isImage(part)))
    .length;
}

/** Zero means that the item has nothing to send. */
export function countItem(item: Item): number {
  if (item.type === 'compaction' || item.type === 'reasoning') {
    return item.encrypted_content ? ITEM_OVERHEAD + countEncrypted(item.encrypted_content) : 0;
  }
  if (item.type === 'foreign') return item.author && item.text ? countItem(asPlainMessage(item)) : 0;
  const tokens = countText(fullTextOf(item)) + countImages(item) * IMAGE_TOKENS;
  return item.type === 'message' && tokens === 0 ? 0 : ITEM_OVERHEAD + tokens;
}

export function countItems(items: readonly Item[]): number {
  return items.reduce((sum, item) => sum + countItem(item), 0);
}

export function sumTokens(parts: readonly { tokens: number }[]): number {
  return parts.reduce((sum, part) => sum + part.tokens, 0);
}

/** About its size in a request, where images are base64. */
export function countBytes(item: Item): number {
  const images = attachmentsOf(item).reduce((sum, part) => sum + (isImage(part) ? part.size : 0), 0);
  return Buffer.byteLength(JSON.stringify(item)) + Math.ceil(images * (4 / 3));
}
