import { statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';

/** Reads JSON that a person or a script wrote. What it throws says where the mistake is. */
export function parseJson<T>(bytes: Uint8Array, schema: z.ZodType<T>, whenBlank: T): T {
  const text = new TextDecoder().decode(bytes).trim();
  if (!text) return whenBlank;
  const result = schema.safeParse(JSON.parse(text));
  if (result.success) return result.data;
  throw new Error(
    result.error.issues.map(({ path, message }) => `${path.join('.') || 'The top level'}: ${message}`).join('; '),
  );
}

export function writeJson(path: string, value: object): void {
  writeFileAtomic.sync(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}

/** Changes whenever the file does. It is empty while there is no file. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.mtimeMs}:${stats.size}` : '';
}
