import { createWriteStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { IMPORT_LIMITS } from '../../../shared/limits.ts';
import { mimeOf } from '../../files/mime.ts';
import { refusal } from './limits.ts';
import type { Reporter } from './reporter.ts';
import { type Source, baseName, diskSource, readHead } from './source.ts';
import { type Tally, openZip } from './zip.ts';

export const NOT_AN_EXPORT = 'It is not an export of ChatGPT, Claude, Codex or Pleat.';

/** ChatGPT names what the user uploaded, which may be anything, by its id. */
const UPLOADED = /^file[-_][A-Za-z0-9]{16,}/;
const COMPANION =
  /^(chat\.html|(users?|user_settings|projects|memories|message_feedback|model_comparisons|shared_conversations|group_chats|shopping|sora|(export_)?manifest)\.json|\.DS_Store|\._.*)$/;
/** Tells a broken export from the other JSON that lies beside one. */
const LIKE_AN_EXPORT = /"(mapping|current_node|chat_messages|session_meta|pleat-conversations?)"/;

/** A file that may hold conversations. */
export interface Candidate extends Source {
  isZstd: boolean;
  /** The user named it, so it must be accounted for. */
  isChosen: boolean;
  isLikeAnExport: boolean;
}

/** Finds every file under the paths, and checks every archive against the limits, before anything is written. */
export class Survey {
  readonly candidates: Candidate[] = [];
  readonly files: Source[] = [];
  readonly #closers: (() => void)[] = [];
  readonly #dataFolder: string;
  readonly #scratch: string;
  readonly #reporter: Reporter;
  readonly #signal: AbortSignal;

  constructor(dataFolder: string, scratch: string, reporter: Reporter, signal: AbortSignal) {
    this.#dataFolder = dataFolder;
    this.#scratch = scratch;
    this.#reporter = reporter;
    this.#signal = signal;
  }

  async add(path: string): Promise<void> {
    await this.#reporter.attempt(basename(path) || path, async () =>
      this.#visit(await realpath(path), basename(path), true),
    );
  }

  close(): void {
    for (const close of this.#closers) close();
  }

  async #visit(path: string, name: string, isChosen: boolean): Promise<void> {
    const found = await stat(path);
    if (found.isDirectory()) {
      // Links are not followed, so a walk ends.
      const children = (await readdir(path, { withFileTypes: true })).filter(
        (child) => child.isFile() || child.isDirectory(),
      );
      for (const child of children.map((entry) => entry.name).sort()) {
        const inner = `${name}/${child}`;
        await this.#reporter.attempt(inner, () => this.#visit(join(path, child), inner, false));
      }
    } else if (!found.isFile()) {
      throw refusal('It is not a file or a folder.');
    } else if (!this.#isDatabase(path)) {
      await this.#examine(diskSource(path, name, found.size), isChosen && !COMPANION.test(name), 0);
    } else if (isChosen) {
      throw refusal(NOT_AN_EXPORT);
    }
  }

  /** Closing any handle on these files would drop this process's locks on them. */
  #isDatabase(path: string): boolean {
    const isOurs = [dirname(path), dirname(dirname(path))].includes(this.#dataFolder);
    return isOurs && /^(pleat\.db(-\w+)?|lock)$/.test(basename(path));
  }

  async #examine(source: Source, isChosen: boolean, depth: number, tally?: Tally): Promise<void> {
    this.#signal.throwIfAborted();
    if (/(^|\/)(__MACOSX\/|\._)/.test(source.name) && !isChosen) return;
    this.files.push(source);
    if (UPLOADED.test(baseName(source))) return;
    const head = await readHead(source);
    const mime = mimeOf(head);
    if (mime === 'application/zip') return this.#unpack(source, depth, tally);
    if (mime === 'application/json' || mime === 'application/zstd') {
      const isLikeAnExport =
        LIKE_AN_EXPORT.test(head.toString()) || /^(conversations(-\d+)?\.|rollout-)/.test(baseName(source));
      this.candidates.push({ ...source, isZstd: mime === 'application/zstd', isChosen, isLikeAnExport });
    } else if (mime.endsWith('utf-16') && (isChosen || LIKE_AN_EXPORT.test(head.toString('utf16le')))) {
      throw refusal('It is UTF-16 text. Save it as UTF-8.');
    } else if (isChosen && !mime.startsWith('image/')) {
      throw refusal(source.size === 0 ? 'The file is empty.' : NOT_AN_EXPORT);
    }
  }

  async #unpack(
    source: Source,
    depth: number,
    tally: Tally = { packed: source.size, inflated: 0, entries: 0 },
  ): Promise<void> {
    if (depth === IMPORT_LIMITS.nesting)
      throw refusal(`Its zips are nested more than ${IMPORT_LIMITS.nesting} deep, the limit.`);
    // A zip is read from its end, so one inside another is copied out, under a name of our own.
    const path = source.path ?? join(this.#scratch, crypto.randomUUID());
    if (!source.path) await pipeline(source.read(), createWriteStream(path, { mode: 0o600 }), { signal: this.#signal });
    const zip = await openZip(path, source.name, tally);
    this.#closers.push(zip.close);
    for (const inner of zip.sources) {
      await this.#reporter.attempt(inner.name, () => this.#examine(inner, false, depth + 1, tally));
    }
  }
}
