import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { DraftFile } from '../attachments.ts';
import { options, text } from './fields.ts';

/** A null conversation is the one not started yet. */
export const drafts = {
  get: oc.input(z.object({ conversation: z.string().nullable() })).output(type<string>()),
  /** Returns the text's tokens. */
  save: oc.input(z.object({ conversation: z.string().nullable(), text })).output(type<number>()),
  /** Its files, and the tokens of its text. */
  describe: oc
    .input(z.object({ conversation: z.string().nullable() }))
    .output(type<{ files: DraftFile[]; textTokens: number }>()),
  /**
   * Reads and stores a file, or refuses it by name. Only the page can decode images, so it says when it could not,
   * and makes the JPEG that stands in for a large one. `options` are those of the conversation not started yet.
   */
  attach: oc
    .input(
      z.object({
        conversation: z.string().nullable(),
        options: options.optional(),
        name: z.string().min(1).max(1000),
        file: z.instanceof(Blob),
        isUndecodable: z.boolean().optional(),
        scaled: z.instanceof(Blob).optional(),
      }),
    )
    .output(type<DraftFile>()),
  detach: oc.input(z.object({ key: z.int() })),
};

export const attachments = {
  /** Its bytes. The blob has no type of its own: give it the attachment's only if that is an image's. */
  read: oc.input(z.object({ id: z.string() })).output(type<Blob>()),
};
