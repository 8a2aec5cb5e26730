/** Pleat's own format. The writer picks these fields and the reader checks them, so a new one is added only here. */
import { z } from 'zod';
import { STRATEGIES } from '../../../shared/compaction.ts';
import { MAX_TEXT_LENGTH, MAX_TITLE_LENGTH } from '../../../shared/limits.ts';
import { EFFORTS, SERVICE_TIERS, VERBOSITIES } from '../../../shared/models.ts';
import { webSearchCall } from '../../history/web-search.ts';

export const FORMAT = { format: 'pleat-conversation', version: 1 } as const;

const text = z.string();
const name = text.min(1).max(1000);
const count = z.int().min(0);
const time = z.int().min(-8.64e15).max(8.64e15);
const hash = text.regex(/^[\da-f]{64}$/);

const attachment = z.object({
  type: z.literal('attachment'),
  id: hash.nullable(),
  name: text,
  mime: text.regex(/^[^\s;,]*$/),
  size: count,
  text: text.optional(),
  scaled: z.object({ id: hash, size: count }).optional(),
});
const inputPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input_text'), text }),
  // Any other address would have the provider fetch what a file's author chose.
  z.object({ type: z.literal('input_image'), image_url: text.startsWith('data:image/'), detail: z.literal('auto') }),
  attachment,
]);
const outputPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('output_text'), text, annotations: z.array(z.unknown()) }),
  z.object({ type: z.literal('refusal'), refusal: text }),
]);
const userMessage = z.object({ type: z.literal('message'), role: z.literal('user'), content: z.array(inputPart) });

const entryItem = z.discriminatedUnion('type', [
  z.discriminatedUnion('role', [
    userMessage,
    userMessage.extend({ role: z.literal('assistant'), content: z.array(outputPart), phase: text.optional() }),
  ]),
  z.object({
    type: z.literal('reasoning'),
    summary: z.array(z.object({ type: z.literal('summary_text'), text })),
    encrypted_content: text.optional(),
  }),
  z.object({
    type: z.literal('function_call'),
    call_id: text,
    name: text,
    namespace: text.optional(),
    arguments: text,
  }),
  z.object({ type: z.literal('function_call_output'), call_id: text, output: text }),
  webSearchCall,
  z.object({
    type: z.literal('foreign'),
    label: text,
    text,
    language: text.optional(),
    author: z.enum(['assistant', 'tool']).nullable(),
    attachments: z.array(attachment).optional(),
  }),
]);
const checkpointItem = z.union([
  entryItem,
  userMessage.extend({ role: z.literal('developer') }),
  z.object({ type: z.literal('compaction'), id: text.optional(), encrypted_content: text }),
]);

export const conversationFields = z.object({
  id: name,
  title: text,
  createdAt: time,
  updatedAt: time,
  model: text.min(1).nullable(),
  effort: z.enum(EFFORTS).nullable(),
  verbosity: z.enum(VERBOSITIES).nullable().default(null),
  serviceTier: z.enum(SERVICE_TIERS).nullable().default(null),
  instructions: text.max(MAX_TEXT_LENGTH).nullable(),
  transcriptMode: z.enum(['expanded', 'placeholder']),
  searchesWeb: z.boolean().default(false),
  recallsPastFresh: z.boolean().default(false),
  project: z
    .object({ id: name, name: name.max(MAX_TITLE_LENGTH), instructions: text.max(MAX_TEXT_LENGTH) })
    .nullable()
    .default(null),
  isStarred: z.boolean().default(false),
  isArchived: z.boolean().default(false),
  head: name.nullable(),
  reasoningFloor: name.nullable(),
});

export const entryFields = z.object({
  id: name,
  parent: name.nullable(),
  status: z.enum(['done', 'stopped', 'failed', 'deleted']),
  model: text.nullable(),
  identity: text.nullable(),
  createdAt: time,
  item: entryItem,
});

export const checkpointFields = z.object({
  id: name,
  anchor: name,
  previous: name.nullable(),
  edits: name.nullable().default(null),
  state: z.enum(['applied', 'undone', 'rejected']),
  strategy: z.enum([...STRATEGIES, 'skip']),
  model: text,
  identity: text.nullable(),
  madeBy: text.nullable(),
  windowNumber: count,
  inputHash: text,
  isMidTurn: z.boolean(),
  textOffset: count,
  cuts: z.record(text, count),
  tokensBefore: count,
  tokensAfter: count,
  createdAt: time,
  items: z.array(checkpointItem),
});

export const pinFields = z.object({
  entry: name.nullable(),
  author: z.enum(['user', 'assistant', 'note']),
  text: text.min(1),
  after: name.nullable(),
});

/** Without `data`, the bytes are in the same zip, in `file-<id>`. */
export const attachmentFields = z.object({ id: hash, data: text.optional() });

export const conversationFile = conversationFields.extend({
  entries: z.array(entryFields),
  checkpoints: z.array(checkpointFields),
  pins: z.array(pinFields).default([]),
  attachments: z.array(attachmentFields),
});
