import { hash } from 'node:crypto';
import { isImage } from '../../shared/attachments.ts';
import { PleatError } from '../../shared/errors.ts';
import {
  type AttachmentPart,
  type InputMessage,
  type Item,
  attachmentsOf,
  describeAttachment,
  fileIdsOf,
} from '../history/items.ts';
import { mapInSlices } from '../runtime/pace.ts';
import type { Sql } from './sql.ts';

const PART_BYTES = 1_000_000;

export const idOf = (bytes: Uint8Array): string => hash('sha256', bytes);

/** The same, worked out off the main thread. */
export async function findId(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return Buffer.from(await crypto.subtle.digest('SHA-256', bytes)).toString('hex');
}

const startsOf = ({ length }: Uint8Array): number[] =>
  Array.from({ length: Math.ceil(length / PART_BYTES) }, (_, index) => index * PART_BYTES);

/** Files, each stored once under the hash of its bytes. Entries and checkpoints hold only references. */
export class Attachments {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Returns its id. It is kept while a conversation uses it. */
  put(bytes: Uint8Array, now: number, id = idOf(bytes)): string {
    if (this.#has(id)) return id;
    this.#sql.write(() => {
      for (const start of startsOf(bytes)) this.#putPart(id, bytes, start);
      this.#sql.run('INSERT OR IGNORE INTO attachment VALUES (?, ?, ?)', id, now, bytes.length);
      this.#sql.run('DELETE FROM loose_attachment WHERE id = ?', id);
    });
    return id;
  }

  /** Writes the files' parts in slices, which leaves `put` little to do. What `use` does not put is purged. */
  async writeAhead<T>(files: Map<string, Uint8Array>, use: () => T): Promise<T> {
    const parts = [...files].flatMap(([id, bytes]) => startsOf(bytes).map((start) => ({ id, bytes, start })));
    try {
      await mapInSlices(parts, ({ id, bytes, start }) =>
        this.#sql.write(() => {
          if (this.#has(id)) return;
          this.#sql.run('REPLACE INTO loose_attachment VALUES (?, 1)', id);
          this.#putPart(id, bytes, start);
        }),
      );
      return use();
    } catch (error) {
      for (const id of files.keys()) this.abandon(id);
      throw error;
    }
  }

  /** Hands a file that was arriving to `purgeSome`, or at a launch, all. */
  abandon(id?: string): void {
    this.#sql.run('UPDATE loose_attachment SET is_arriving = 0 WHERE id = coalesce(?, id)', id ?? null);
  }

  read(id: string | null): Buffer | undefined {
    const parts = this.#sql.all<{ bytes: Buffer | null }>(
      'SELECT bytes FROM attachment LEFT JOIN attachment_part ON attachment = id WHERE id = ? ORDER BY start',
      id,
    );
    return parts.length > 0 ? Buffer.concat(parts.flatMap(({ bytes }) => bytes ?? [])) : undefined;
  }

  markUsed(conversation: string, item: Item): void {
    for (const id of fileIdsOf(item)) this.use(conversation, id);
  }

  use(conversation: string, id: string | null): void {
    this.#sql.run('INSERT OR IGNORE INTO attachment_use SELECT id, ? FROM attachment WHERE id = ?', conversation, id);
  }

  /** The items as a server takes them, with each reference filled in. */
  toWire(items: readonly Item[]): Item[] {
    return items.map((item) => {
      if (item.type !== 'message' || item.role === 'assistant' || attachmentsOf(item).length === 0) return item;
      return { ...item, content: item.content.map((part) => (part.type === 'attachment' ? this.#fillIn(part) : part)) };
    });
  }

  /** V1 returns the messages that it keeps, files and all. Those become references again. */
  fromWire(items: readonly Item[], sent: readonly Item[]): Promise<Item[]> {
    const known = new Map(sent.flatMap(attachmentsOf).map((part) => [(part.scaled ?? part).id, part]));
    const documents = new Map(sent.flatMap(attachmentsOf).map((part) => [describeAttachment(part), part]));
    return mapInSlices(items, (item) => {
      if (item.type !== 'message' || item.role === 'assistant') return item;
      const content = item.content.map((part) => {
        if (part.type === 'input_text') return documents.get(part.text) ?? part;
        if (part.type !== 'input_image') return part;
        return known.get(idOf(Buffer.from(part.image_url.slice(part.image_url.indexOf(',') + 1), 'base64'))) ?? part;
      });
      return { ...item, content };
    });
  }

  #fillIn(part: AttachmentPart): InputMessage['content'][number] {
    const { id, mime } = part.scaled ? { ...part.scaled, mime: 'image/jpeg' } : part;
    if (!isImage(part) || !this.#has(id)) return { type: 'input_text', text: describeAttachment(part) };
    const read = (): Buffer | undefined => this.read(id);
    return {
      type: 'input_image',
      // Read as the body is encoded, which is done in slices.
      get image_url() {
        const bytes = read();
        if (!bytes) throw new PleatError('conflict', 'An image was deleted while it was being sent.');
        return `data:${mime};base64,${bytes.toString('base64')}`;
      },
      detail: 'auto',
    };
  }

  #putPart(id: string, bytes: Uint8Array, start: number): void {
    if (!this.#sql.value('SELECT 1 FROM attachment_part WHERE attachment = ? AND start = ?', id, start))
      this.#sql.run(
        'INSERT INTO attachment_part VALUES (?, ?, ?)',
        id,
        start,
        bytes.subarray(start, start + PART_BYTES),
      );
  }

  #has(id: string | null): boolean {
    return !!this.#sql.value('SELECT 1 FROM attachment WHERE id = ?', id);
  }
}
