import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { IMPORT_LIMITS, MB } from '../../../shared/limits.ts';
import { mimeOf } from '../../files/mime.ts';
import type { AttachmentPart } from '../../history/items.ts';
import type { Files } from '../imported.ts';
import { refusal } from './limits.ts';
import type { Reporter } from './reporter.ts';
import { type Source, baseName, diskSource } from './source.ts';
import type { Writer } from './writer.ts';

const TOO_LARGE = `It is over ${IMPORT_LIMITS.attachmentBytes / MB} MB, the limit for an attachment, and was left out.`;

/** A file goes by every start of its name that ends before a separator: `file-1-a.png` by `file-1` and `file-1-a`. */
function byId(sources: Source[]): Map<string, Source> {
  const found = new Map<string, Source>();
  for (const source of sources) {
    const name = baseName(source);
    for (const { index } of name.matchAll(/[^a-z0-9]|$/gi)) found.set(name.slice(0, index), source);
  }
  return found;
}

/** Where an unpacked ChatGPT export keeps its images: beside the conversations, and in two kinds of folder. */
async function listBeside(folder: string): Promise<Source[]> {
  const sources: Source[] = [];
  for (const child of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, child.name);
    if (child.isDirectory() && /^(dalle-generations|user-)/.test(child.name)) sources.push(...(await listBeside(path)));
    // An export must not be able to name any other file that happens to lie there.
    else if (child.isFile() && /^file[-_]/.test(child.name))
      sources.push(diskSource(path, child.name, (await stat(path)).size));
  }
  return sources;
}

/** Finds the files that conversations refer to, and stores them. */
export class ExportFiles {
  readonly #surveyed: Map<string, Source>;
  readonly #beside = new Map<string, Map<string, Source>>();
  readonly #writer: Writer;
  readonly #reporter: Reporter;

  constructor(surveyed: Source[], writer: Writer, reporter: Reporter) {
    this.#surveyed = byId(surveyed.filter((source) => !source.path || /^file[-_]/.test(baseName(source))));
    this.#writer = writer;
    this.#reporter = reporter;
  }

  for(origin: Source): Files {
    return { attach: (id, name) => this.#attach(origin, id, name), put: (bytes, name) => this.#put(bytes, name) };
  }

  async #attach({ path }: Source, id: string, name?: string): Promise<AttachmentPart | undefined> {
    const source = this.#surveyed.get(id) ?? (path ? (await this.#filesIn(dirname(path))).get(id) : undefined);
    if (!id || !source) return undefined;
    try {
      if (source.size > IMPORT_LIMITS.attachmentBytes) throw refusal(TOO_LARGE);
      const part = this.#put(await buffer(source.read()), name ?? baseName(source));
      await this.#writer.catchUp();
      return part;
    } catch (error) {
      this.#reporter.warnings.push(this.#reporter.explain(source.name, error));
      return undefined;
    }
  }

  async #filesIn(folder: string): Promise<Map<string, Source>> {
    const files = this.#beside.get(folder) ?? byId(await listBeside(folder));
    this.#beside.set(folder, files);
    return files;
  }

  #put(bytes: Uint8Array, name: string): AttachmentPart {
    const fits = bytes.length <= IMPORT_LIMITS.attachmentBytes;
    if (!fits) this.#reporter.warnings.push({ name, reason: TOO_LARGE });
    return {
      type: 'attachment',
      id: fits ? this.#writer.addAttachment(bytes) : null,
      name,
      mime: mimeOf(bytes),
      size: bytes.length,
    };
  }
}
