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
