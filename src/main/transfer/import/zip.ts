import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { PleatError } from '../../../shared/errors.ts';
import { IMPORT_LIMITS } from '../../../shared/limits.ts';
import { checkInflation, refusal } from './limits.ts';
import type { Source } from './source.ts';

/** What an archive and those inside it have used of their limits. */
export interface Tally {
  packed: number;
  inflated: number;
  entries: number;
}

function damaged(error: unknown): PleatError {
  if (error instanceof PleatError) return error;
  return refusal('The zip is cut off or damaged. Download it again.');
}

/** Reads only the directory. The sizes that it declares can be trusted, since reading more than one of them fails. */
export async function openZip(path: string, name: string, tally: Tally): Promise<{ sources: Source[]; close(): void }> {
  let zip: ZipFile | undefined;
  try {
    // Undecoded names are not checked for "..", which is harmless here and no reason to refuse the rest.
    const opened = (zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false }));
    tally.entries += zip.entryCount;
    if (tally.entries > IMPORT_LIMITS.archiveEntries) {
      throw refusal(`It holds over ${IMPORT_LIMITS.archiveEntries.toLocaleString('en')} files, the limit.`);
    }
    const sources: Source[] = [];
    for await (const entry of zip.eachEntry()) {
      if (entry.isEncrypted()) throw refusal('The zip needs a password. Unpack it, and import the folder.');
      checkInflation(tally.packed, (tally.inflated += entry.uncompressedSize));
      const inner = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
      if (inner.endsWith('/')) continue;
      sources.push({ name: `${name}/${inner}`, size: entry.uncompressedSize, read: () => readEntry(opened, entry) });
    }
    return { sources, close: () => opened.close() };
  } catch (error) {
    zip?.close();
    throw damaged(error);
  }
}

async function* readEntry(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (!entry.canDecodeFileData())
    throw refusal('Pleat cannot undo its compression. Unpack the zip, and import the folder.');
  try {
    let checksum = 0;
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('Wrong checksum');
  } catch (error) {
    throw damaged(error);
  }
}
