import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { OutlinePage } from '../outline.ts';
import type { Page } from '../transcript.ts';
import { conversation } from './fields.ts';

const count = z.int().min(0).max(200);

export const transcript = {
  /** Up to `limit` entries in the conversation's transcript mode: the newest, or those before or after a depth. */
  page: oc
    .input(
      conversation.extend({ before: z.int().optional(), after: z.int().optional(), limit: z.int().min(1).max(500) }),
    )
    .output(type<Page>()),
  /** Moves to the branch of the entry's sibling with that index. */
  showVersion: oc.input(conversation.extend({ entry: z.int(), index: z.int().min(0) })),
  /** Makes an entry part of the transcript: moves to its branch, and expands the transcript if it is folded away. */
  reveal: oc.input(conversation.extend({ entry: z.int() })).output(type<{ depth: number }>()),
  /** The id of the entry that recall and citations give this number, on the current branch. */
  cited: oc.input(conversation.extend({ number: z.int() })).output(type<number>()),
};

export const reading = {
  /** Up to `older` prompts before a depth and `newer` from it on, with the checkpoints among them. */
  outline: oc.input(conversation.extend({ depth: z.int(), older: count, newer: count })).output(type<OutlinePage>()),
  /** The current branch, as it is exported. */
  markdown: oc.input(conversation).output(type<string>()),
  /** Downloads an image that the user asked to see. */
  image: oc.input(z.object({ url: z.string().max(8192, 'That address is too long.') })).output(type<Blob>()),
};
