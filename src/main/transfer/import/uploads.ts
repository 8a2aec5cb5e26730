import { rmSync } from 'node:fs';
import { appendFile, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Files that a browser sends, kept in the data folder until they are imported. Only the host uses them. */
export class Uploads {
  readonly #folder: string;
  readonly #paths = new Map<string, Map<number, string>>();

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'uploads');
    this.clear();
  }

  async append(upload: string, file: number, name: string, chunk: Blob): Promise<void> {
    const paths = this.#paths.get(upload) ?? new Map<number, string>();
    this.#paths.set(upload, paths);
    const path = paths.get(file) ?? this.#choosePath(upload, file, name);
    paths.set(file, path);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await appendFile(path, Buffer.from(await chunk.arrayBuffer()), { mode: 0o600 });
  }

  paths(upload: string): string[] {
    return [...(this.#paths.get(upload)?.values() ?? [])];
  }

  async discard(upload: string): Promise<void> {
    this.#paths.delete(upload);
    await rm(join(this.#folder, upload), { recursive: true, force: true });
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** The name stays, for the report and to find images by, but it is never more than one plain part of a path. */
  #choosePath(upload: string, file: number, name: string): string {
    const plain = name.replace(/[^\p{L}\p{N} ._()-]|^\.|[. ]$/gu, '_').slice(0, 80);
    return join(this.#folder, upload, String(file), plain || 'file');
  }
}
