import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import yazl from 'yazl';
import { chatgpt, says } from '../unit/formats-samples.ts';
import type { Rig } from './rig.ts';

const bytesOf = (content) =>
  Buffer.from(typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content));

/** A ChatGPT conversation in which the user and the assistant take turns. */
export const chat = (title: string, texts = ['Why?', 'Because.'], more = {}) => ({
  ...chatgpt(
    texts.map((text, index) => says(index % 2 ? 'assistant' : 'user', text)),
    title,
  ),
  ...more,
});

/** A folder of files that lasts as long as the test. */
export function folder(files: Record<string, unknown>) {
  const root = mkdtempSync(join(tmpdir(), 'pleat-files-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), bytesOf(content));
  }
  return root;
}

export const file = (content, name = 'export') => join(folder({ [name]: content }), name);

export function zip(files: Record<string, unknown>, compress = true) {
  const archive = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(bytesOf(content), name, { compress });
  archive.end();
  return buffer(archive.outputStream);
}

export async function bring(rig: Rig, ...paths: string[]) {
  for await (const step of await rig.api.imports.run({ paths })) if (step.type === 'report') return step;
}

export const listed = (rig: Rig) =>
  Object.fromEntries(rig.store.conversations.overview().map(({ title, messages }) => [title, messages]));

/** Every row that an import can write. */
export const tables = (rig: Rig) =>
  ['conversation', 'segment', 'span', 'entry', 'checkpoint', 'attachment', 'attachment_use'].map((table) =>
    rig.store.sql.all(`SELECT * FROM ${table}`),
  );

export const count = (rig: Rig, from: string) => rig.store.sql.value<number>(`SELECT count(*) FROM ${from}`);
