import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Conversation, ConversationSummary, Meter } from '../conversations.ts';
import { MAX_TITLE_LENGTH } from '../limits.ts';
import { conversation, options } from './fields.ts';

export const conversations = {
  /** Newest first. */
  list: oc.input(z.object({ limit: z.int().min(1).max(500) })).output(type<ConversationSummary[]>()),
  get: oc.input(conversation).output(type<Conversation>()),
  create: oc.input(options).output(type<Conversation>()),
  update: oc.input(
    conversation.extend({
      changes: options.extend({
        title: z.string().trim().min(1, 'Type a title.').max(MAX_TITLE_LENGTH).optional(),
        transcriptMode: z.enum(['expanded', 'placeholder']).optional(),
        recallsPastFresh: z.boolean().optional(),
      }),
    }),
  ),
  /** It can be undone for UNDO_LAPSE_MS, or until Pleat quits. */
  delete: oc.input(conversation),
  undoDelete: oc.input(conversation),
  /** With a null conversation, the meter of a new one with these options. */
  meter: oc.input(z.object({ conversation: z.string().nullable(), options: options.optional() })).output(type<Meter>()),
};
