import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import type { Item } from './types.ts';

/** What an encrypted item holds. A reasoning item's digest has no facts. */
export interface Digest {
  facts: [thing: string, value: string][];
  itemCount: number;
  recent: Item[];
}

/** The part of a real encrypted item that clients take for envelope, not content. */
const ENVELOPE_BYTES = 650;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Fixed, so that items outlive the simulator that made them. */
function keyOf(organization: string): Buffer {
  return hash('sha256', `pleat simulator ${organization}`, 'buffer');
}

export function sealedTokens(sealed: string): number {
  return Math.ceil(Math.max(0, (sealed.length * 3) / 4 - ENVELOPE_BYTES) / 4);
}

/** Encrypts a digest, padded to count as `tokens` when that is more than it needs. */
export function seal(organization: string, digest: Digest, tokens = 0): string {
  const owner = `${Buffer.from(organization).toString('base64url')}.`;
  const json = Buffer.from(JSON.stringify(digest));
  const overhead = Math.ceil((owner.length * 3) / 4) + NONCE_BYTES + TAG_BYTES + 1;
  const size = Math.max(json.length, tokens * 4) + Math.max(0, ENVELOPE_BYTES - overhead);
  const plain = Buffer.alloc(size, ' ');
  json.copy(plain);
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keyOf(organization), nonce);
  const sealed = [nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()];
  return owner + Buffer.concat(sealed).toString('base64url');
}

function ownerOf(sealed: string): string {
  return Buffer.from(sealed.split('.')[0] ?? '', 'base64url').toString();
}

/** Throws if a single character was changed. */
export function unseal(sealed: string): Digest {
  const encoded = sealed.slice(sealed.indexOf('.') + 1);
  const bytes = Buffer.from(encoded, 'base64url');
  if (bytes.toString('base64url') !== encoded) throw new Error('The encrypted content is damaged.');
  const decipher = createDecipheriv('aes-256-gcm', keyOf(ownerOf(sealed)), bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const plain = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
  return JSON.parse(Buffer.concat(plain).toString()) as Digest;
}

export function canUnseal(organization: string, sealed: string): boolean {
  try {
    unseal(sealed);
    return ownerOf(sealed) === organization;
  } catch {
    return false;
  }
}
