import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createZstdCompress } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import yazl from 'yazl';
import { IMPORT_LIMITS, MB } from '../../src/shared/limits.ts';
import { chat, file, folder, zip } from '../engine/importing.ts';
import { rollout } from '../unit/formats-samples.ts';

const HEAP_MB = 192;
/** The heap's cap leaves out buffers, so the whole process is measured too. */
const PROCESS_MB = 700;

async function expectRefusal(words: string, env: object, ...path: string[]) {
  const args = [`--max-old-space-size=${HEAP_MB}`, join(import.meta.dirname, 'capped.ts'), folder({}), ...path];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { ...env }, timeout: 120_000 });
  const { message, megabytes } = JSON.parse(stdout);
  expect(message).toContain(words);
  expect(megabytes).toBeLessThan(PROCESS_MB);
}

function* repeating(head: string, piece: string, bytes = Infinity, tail = '') {
  yield Buffer.from(head);
  const chunk = Buffer.from(piece.repeat(Math.ceil(65_536 / piece.length)));
  for (let sent = 0; sent < bytes; sent += chunk.length) yield chunk;
  yield Buffer.from(tail);
}

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const call = { type: 'function_call', call_id: 'c', name: 'n', arguments: '{}' };

test.each([
  ['line', 200, 'data: "', 'x', 'over 64 MB in one piece'],
  ['event', 200, '', `data: ${'x'.repeat(1000)}\n`, 'over 64 MB in one piece'],
  [
    'reply',
    200,
    '',
    event({ type: 'response.output_text.delta', delta: 'word '.repeat(20) }),
    'four million characters',
  ],
  ['list of items', 200, '', event({ type: 'response.output_item.done', item: call }), 'over 1000 parts'],
  ['stream of other events', 200, '', event({ type: 'other', pad: 'x'.repeat(9000) }), 'over 256 MB for one reply'],
  ['error', 401, '{"error":"', 'x', 'did not accept the API key'],
])("a server's endless %s is refused under a memory cap", async (_, status, head, piece, words) => {
  const server = createServer((request, response) => {
    // Its list of models, which is not streamed, has no end either.
    const isList = request.method === 'GET';
    response.writeHead(status, { 'content-type': isList ? 'application/json' : 'text/event-stream' });
    pipeline(Readable.from(isList ? repeating('["', 'x') : repeating(head, piece)), response).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  await expectRefusal(words, {
    OPENAI_API_KEY: 'key',
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
  });
});

async function written(...streams) {
  const path = join(folder({}), 'export');
  await pipeline([...streams, createWriteStream(path)]);
  return path;
}

/** A small zip with one field of its directory changed. */
async function forged(change: (bytes: Buffer, entry: number) => unknown) {
  const bytes = await zip({ 'conversations.json': [chat('A')] });
  change(bytes, bytes.indexOf('PK\x01\x02'));
  return file(bytes);
}

function bomb() {
  const archive = new yazl.ZipFile();
  archive.addReadStream(Readable.from(repeating('[', ' ', 150 * MB, ']')), 'conversations.json');
  archive.end();
  return written(archive.outputStream);
}

/** The count alone is enough: the refusal comes before the directory is read. */
async function crowded() {
  const archive = new yazl.ZipFile();
  archive.addBuffer(Buffer.from('[]'), 'conversations.json');
  archive.end({ forceZip64Format: true });
  const bytes = await buffer(archive.outputStream);
  bytes.writeUInt32LE(IMPORT_LIMITS.archiveEntries + 1, bytes.indexOf('PK\x06\x06') + 32);
  return file(bytes);
}

const over = IMPORT_LIMITS.conversationBytes + MB;
const streamed = (...parts: Parameters<typeof repeating>) => Readable.from(repeating(...parts));

test.each([
  ['a zip bomb', bomb, '200 times its size'],
  ['a zstd bomb', () => written(streamed('{"a":"', 'x', 500 * MB), createZstdCompress()), '200 times its size'],
  [
    'a zip that understates its size',
    () => forged((bytes, at) => bytes.writeUInt32LE(9, at + 24)),
    'cut off or damaged',
  ],
  ['a zip with a password', () => forged((bytes, at) => (bytes[at + 8] |= 1)), 'needs a password'],
  ['a zip of too many files', crowded, 'over 200,000 files'],
  ['endless nesting', () => written(streamed('{"mapping":', '[', 50 * MB, '}')), 'nested more than 500 deep'],
  ['a huge conversation', () => written(streamed('{"mapping":"', 'x', over, '"}')), 'limit for one conversation'],
  ['a huge line', () => written(streamed(`${rollout()[0]}\n"`, 'x', over, '"\n')), 'line of over 256 MB'],
])('%s is refused under a memory cap', async (_, make, words) => expectRefusal(words, {}, await make()));
