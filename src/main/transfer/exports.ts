import { rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ExportChoice, SavedExport } from '../../shared/exports.ts';
import type { Services } from '../services.ts';
import { runInWorker } from '../workers/run.ts';
import { suggestName } from './export-file.ts';

/** The system's own dialogs, which only the desktop host has. A dismissed one gives no path. */
export interface FileDialogs {
  open(kind: 'files' | 'folder'): Promise<string[]>;
  save(name: string): Promise<string | null>;
}

/** Where exports wait for the web host to serve them. It is emptied at launch and on quitting. */
export function downloadsFolder(dataFolder: string): string {
  return join(dataFolder, 'downloads');
}

/** Exports from the app. The page never names a path: it is the user's choice in a dialog, or a download. */
export class Exports {
  readonly #services: Services;
  readonly #dataFolder: string;
  readonly #downloads: string;
  readonly #dialogs: FileDialogs | undefined;
  readonly #running = new Map<Promise<number>, AbortController>();

  constructor(services: Services, dataFolder: string, dialogs?: FileDialogs) {
    this.#services = services;
    this.#dataFolder = dataFolder;
    this.#downloads = downloadsFolder(dataFolder);
    this.#dialogs = dialogs;
    this.#dropDownloads();
  }

  async save(choice: ExportChoice, signal?: AbortSignal): Promise<SavedExport | null> {
    const name = suggestName(this.#services.store, choice, this.#services.clock.now());
    if (this.#dialogs) {
      const path = await this.#dialogs.save(name);
      if (path === null) return null;
      return { name: basename(path), conversations: await this.#write(choice, path, signal), download: null };
    }
    const download = `${crypto.randomUUID()}${name.endsWith('.zip') ? '.zip' : ''}`;
    await mkdir(this.#downloads, { recursive: true, mode: 0o700 });
    return { name, conversations: await this.#write(choice, join(this.#downloads, download), signal), download };
  }

  async close(): Promise<void> {
    for (const controller of this.#running.values()) controller.abort();
    await Promise.allSettled(this.#running.keys());
    this.#dropDownloads();
  }

  #write(choice: ExportChoice, path: string, signal?: AbortSignal): Promise<number> {
    signal?.throwIfAborted();
    const controller = new AbortController();
    signal?.addEventListener('abort', () => controller.abort());
    const writing = runInWorker(
      'export',
      { dataFolder: this.#dataFolder, choice, path },
      { signal: controller.signal },
    );
    this.#running.set(writing, controller);
    return writing.finally(() => this.#running.delete(writing));
  }

  #dropDownloads(): void {
    rmSync(this.#downloads, { recursive: true, force: true });
  }
}
