import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { CheckpointReport, NextRequest, PinRow, RequestPart } from '../inspector.ts';
import type { CheckpointRow } from '../transcript.ts';
import { conversation, text } from './fields.ts';

const nextRequest = conversation.extend({
  draft: text.optional(),
  fresh: z.object({ recallsPastFresh: z.boolean() }).optional(),
});

/** A `history` event follows each change. */
export const pins = {
  /** Oldest first. */
  list: oc.input(conversation).output(type<PinRow[]>()),
  add: oc.input(conversation.extend({ entry: z.int() })),
  /** With `pin`, it rewrites that note. */
  saveNote: oc.input(conversation.extend({ text: text.trim().min(1, 'Type a note first.'), pin: z.int().optional() })),
  remove: oc.input(conversation.extend({ pin: z.int() })),
};

export const inspector = {
  request: oc.input(nextRequest).output(type<NextRequest>()),
  parts: oc
    .input(nextRequest.extend({ first: z.int().min(0), limit: z.int().min(1).max(100) }))
    .output(type<RequestPart[]>()),
  /** The whole text of one part. */
  text: oc.input(nextRequest.extend({ index: z.int().min(0) })).output(type<string>()),
  /** As JSON. */
  body: oc.input(nextRequest).output(type<string>()),
  /** Those of the branch, newest first. */
  checkpoints: oc.input(conversation).output(type<CheckpointRow[]>()),
  checkpoint: oc.input(conversation.extend({ checkpoint: z.int() })).output(type<CheckpointReport>()),
};
