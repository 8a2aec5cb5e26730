import { Readable, addAbortSignal } from 'node:stream';
import { finished } from 'node:stream/promises';
import { PleatError } from '../../../shared/errors.ts';
import type { ImportNote } from '../../../shared/transfer.ts';
import { isRolloutRecord, readJsonConversation, readRollout } from '../formats/index.ts';
import type { Files, ImportedConversation } from '../imported.ts';
import { refusal } from './limits.ts';
import type { Reporter } from './reporter.ts';
import { parseJson, splitLines, splitObjects } from './split.ts';
import { type Candidate, NOT_AN_EXPORT } from './survey.ts';
import type { Writer } from './writer.ts';
import { inflateZstd } from './zstd.ts';

/** A file that begins with this many objects that are not conversations is something else. */
const MOST_STRANGERS = 100;

export interface ReadContext {
  files: Files;
  writer: Writer;
  reporter: Reporter;
  signal: AbortSignal;
}

/** Hands each conversation in the file to the writer. */
export async function readCandidate(candidate: Candidate, reading: ReadContext): Promise<void> {
  const { files, writer, reporter, signal } = reading;
  const { name, isZstd, isChosen, isLikeAnExport } = candidate;
  // A zip's checksum comes last, and damaged text that was already stored would pass for known at the next import.
  if (!candidate.path) await finished(addAbortSignal(signal, Readable.from(candidate.read())).resume());
  let furthest = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    let offset = 0;
    for await (const chunk of candidate.read()) {
      signal.throwIfAborted();
      offset += chunk.length;
      reporter.advance(name, Math.max(0, offset - furthest));
      furthest = Math.max(furthest, offset);
      yield chunk;
    }
  }
  const open = (): AsyncIterable<Buffer> => (isZstd ? inflateZstd(counted()) : counted());
  async function add(imported: ImportedConversation, label: string): Promise<void> {
    // Only Pleat keeps a conversation in which nothing was said.
    if (imported.entries.length === 0 && !imported.source.startsWith('pleat:')) throw refusal('It has no messages.');
    await writer.addConversation(imported, label);
    await writer.catchUp();
  }

  // They count only once the file proves to be an export.
  const notes: ImportNote[] = [];
  let isExport = false;
  let isBroken = false;
  let isRollout = false;
  let position = 0;
  for await (const bytes of splitObjects(open())) {
    let label = `${name}: conversation ${++position}`;
    let value: unknown;
    try {
      if (bytes instanceof PleatError) throw bytes;
      value = parseJson(bytes);
      if ((isRollout = !isExport && isRolloutRecord(value))) break;
      const { title, name: other } = value as Record<string, unknown>;
      const given = title ?? other;
      if (typeof given === 'string' && given) label = `${name}: “${given.slice(0, 80)}”`;
      const imported = await readJsonConversation(value, files);
      isExport ||= !!imported;
      if (imported) await add(imported, label);
      else notes.push({ name: label, reason: 'It is not a conversation.' });
    } catch (error) {
      notes.push(reporter.explain(label, error));
      if (value === undefined) isBroken = true;
      else isExport = true;
    }
    if (isExport) reporter.skipped.push(...notes.splice(0));
    else if (position === MOST_STRANGERS) break;
  }
  if (isRollout) await add(await readRollout(splitLines(open()), files), name);
  else if (!isExport && isBroken && (isChosen || isLikeAnExport)) reporter.skipped.push(...notes);
  else if (!isExport && isChosen) throw refusal(position === 0 ? 'It holds no conversations.' : NOT_AN_EXPORT);
  reporter.advance(name, candidate.size - furthest);
}
