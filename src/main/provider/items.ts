import { z } from 'zod';
import { PleatError } from '../../shared/errors.ts';
import { SERVICE_TIERS } from '../../shared/models.ts';
import type { Item } from '../history/items.ts';
import { webSearchCall } from '../history/web-search.ts';
import type { Usage } from './cost.ts';

const optional = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const texts = optional(z.array(z.object({ text: z.string() })));

const assistantPart = z.union([
  z.object({ type: z.literal('output_text'), text: z.string(), annotations: z.array(z.unknown()).catch([]) }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
]);
const inputContent = z.union([
  z.string().transform((text) => [{ type: 'input_text' as const, text }]),
  z.array(
    z.union([
      z.object({ type: z.literal('input_text'), text: z.string() }),
      z.object({ type: z.literal('input_image'), image_url: z.string(), detail: z.literal('auto').catch('auto') }),
    ]),
  ),
]);

/**
 * Parsing drops what must not be sent back: `created_by`, statuses, and ids, which tie an item to partners that a
 * later cut may take away.
 */
const ITEM_SCHEMAS: Record<string, z.ZodType<Item>> = {
  message: z.discriminatedUnion('role', [
    z.object({
      type: z.literal('message'),
      role: z.literal('assistant'),
      content: z.array(assistantPart),
      phase: optional(z.string()),
    }),
    z.object({ type: z.literal('message'), role: z.enum(['user', 'developer']), content: inputContent }),
  ]),
  // Local servers show the reasoning itself, in `content`, and encrypt nothing.
  reasoning: z
    .object({ type: z.literal('reasoning'), summary: texts, content: texts, encrypted_content: optional(z.string()) })
    .transform(({ type, summary = [], content = [], encrypted_content }) => ({
      type,
      summary: (summary.length > 0 ? summary : content).map(({ text }) => ({ type: 'summary_text' as const, text })),
      encrypted_content,
    })),
  function_call: z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.string(),
    namespace: optional(z.string()),
    arguments: z.string(),
  }),
  function_call_output: z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
  web_search_call: webSearchCall,
  compaction: z.object({
    type: z.literal('compaction'),
    id: optional(z.string()),
    encrypted_content: z.string().min(1),
  }),
};

const typed = z.object({ type: z.string() });

/** Undefined for a type of item that Pleat has no use for. */
export function parseItem(raw: unknown): Item | undefined {
  const type = typed.safeParse(raw).data?.type ?? '';
  if (!Object.hasOwn(ITEM_SCHEMAS, type)) return undefined;
  const item = ITEM_SCHEMAS[type]?.safeParse(raw).data;
  if (!item) throw new PleatError('invalid-result', `The server sent a malformed ${type} item. Try again.`);
  return item;
}

const usageSchema = z.object({
  input_tokens: z.int().positive(),
  output_tokens: z.int().min(0),
  input_tokens_details: z
    .object({ cached_tokens: z.int().min(0), cache_write_tokens: z.int().min(0).catch(0) })
    .catch({ cached_tokens: 0, cache_write_tokens: 0 }),
});

export function parseUsage(raw: unknown, tier?: unknown): Usage | null {
  const usage = usageSchema.safeParse(raw).data;
  if (!usage) return null;
  const { input_tokens: inputTokens, output_tokens: outputTokens } = usage;
  const { cached_tokens: cachedTokens, cache_write_tokens: cacheWriteTokens } = usage.input_tokens_details;
  const serviceTier = SERVICE_TIERS.find((known) => known === tier);
  return { inputTokens, outputTokens, cachedTokens, cacheWriteTokens, serviceTier };
}
