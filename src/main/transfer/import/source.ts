import { createReadStream } from 'node:fs';
import { MB } from '../../../shared/limits.ts';

/** A file on disk or in an archive. */
export interface Source {
  /** For people, and to find attachments by. It is never used as a path. */
  name: string;
  size: number;
  /** Only for a file on disk. */
  path?: string;
  read(): AsyncIterable<Buffer>;
}

export function diskSource(path: string, name: string, size: number): Source {
  return { name, size, path, read: () => createReadStream(path, { highWaterMark: MB / 4 }) };
}

export const baseName = ({ name }: Source): string => name.slice(name.lastIndexOf('/') + 1);

export async function readHead(source: Source): Promise<Buffer> {
  for await (const chunk of source.read()) return chunk.subarray(0, 4096);
  return Buffer.alloc(0);
}
