import { isUtf8 } from 'node:buffer';
import type { PleatError } from '../../../shared/errors.ts';
import { IMPORT_LIMITS, MB } from '../../../shared/limits.ts';
import { refusal } from './limits.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const NEWLINE = 0x0a;

/** Finds where objects begin and end, and leaves all else that JSON requires to `JSON.parse`. */
class Scanner {
  /** Counted from the outermost object, so the array around conversations is not in it. */
  depth = 0;
  openArrays = 0;
  /** How deep the present object has gone, arrays included. */
  deepest = 0;
  #nesting = 0;
  #isInString = false;
  #isEscaped = false;

  /** The offset of the next object's first byte, or -1. */
  findStart(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      if (chunk[at] === OPEN_OBJECT) {
        this.deepest = this.#nesting = 0;
        return at;
      }
      if (chunk[at] === OPEN_ARRAY) this.openArrays++;
      else if (chunk[at] === CLOSE_ARRAY) this.openArrays--;
    }
    return -1;
  }

  /** The offset after the object's last byte, or -1. */
  findEnd(chunk: Buffer, from: number): number {
    let { depth } = this;
    let isInString = this.#isInString;
    let at = from + Number(this.#isEscaped);
    let end = -1;
    while (at < chunk.length && end < 0) {
      const byte = chunk[at++];
      if (byte === QUOTE) isInString = !isInString;
      else if (isInString) at += byte === BACKSLASH ? 1 : 0;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (byte === OPEN_OBJECT) depth++;
        if (++this.#nesting > this.deepest) this.deepest = this.#nesting;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        this.#nesting--;
        if (byte === CLOSE_OBJECT && --depth === 0) end = at;
      }
    }
    this.depth = depth;
    this.#isInString = isInString;
    this.#isEscaped = at > chunk.length;
    return end;
  }
}

function findExcess(size: number, depth: number): PleatError | undefined {
  const { conversationBytes, jsonDepth } = IMPORT_LIMITS;
  if (size > conversationBytes)
    return refusal(`It is over ${conversationBytes / MB} MB, the limit for one conversation.`);
  return depth > jsonDepth ? refusal(`Its JSON is nested more than ${jsonDepth} deep, the limit.`) : undefined;
}

/** Each outermost object, alone, in a row or in an array. One that is too large or cut off gives the reason instead. */
export async function* splitObjects(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer | PleatError> {
  const scanner = new Scanner();
  let parts: Buffer[] = [];
  let size = 0;
  let isRefused = false;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      const start = scanner.depth > 0 ? at : scanner.findStart(chunk, at);
      if (start < 0) break;
      const end = scanner.findEnd(chunk, start);
      at = end < 0 ? chunk.length : end;
      size += at - start;
      if (!isRefused) {
        const excess = findExcess(size, scanner.deepest);
        parts.push(chunk.subarray(start, at));
        if (excess) {
          [parts, isRefused] = [[], true];
          yield excess;
        }
      }
      if (end < 0) break;
      [size, isRefused] = [0, false];
      if (parts.length > 0) yield Buffer.concat(parts.splice(0));
    }
  }
  if (scanner.depth > 0 || scanner.openArrays > 0) {
    yield refusal('The file is cut off or damaged here, so nothing from here on could be read.');
  }
}

const NOT_UTF8 = 'It is not UTF-8 text. Save it as UTF-8, or download it again.';

export function parseJson(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw refusal(NOT_UTF8);
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw refusal(`It is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}.`);
  }
}

/** Only a line feed ends a line: JSON strings may hold the other separators that `readline` knows. */
export async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  const parts: Buffer[] = [];
  let size = 0;
  let lineStart = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > IMPORT_LIMITS.rolloutBytes)
      throw refusal(`It is over ${IMPORT_LIMITS.rolloutBytes / MB} MB, the limit for a rollout.`);
    if (size - chunk.length - lineStart > IMPORT_LIMITS.conversationBytes)
      throw refusal(`It has a line of over ${IMPORT_LIMITS.conversationBytes / MB} MB, the limit.`);
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const line = Buffer.concat([...parts.splice(0), chunk.subarray(start, end)]);
      if (!isUtf8(line)) throw refusal(NOT_UTF8);
      yield decoder.decode(line);
    }
    if (start > 0) lineStart = size - chunk.length + start;
    if (start < chunk.length) parts.push(chunk.subarray(start));
  }
  // The last line may be cut inside a character.
  if (parts.length > 0) yield decoder.decode(Buffer.concat(parts));
}
