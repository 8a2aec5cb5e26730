import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { AttemptPage, Overview } from '../analytics.ts';
import { type Job, STRATEGIES } from '../compaction.ts';
import type { HooksState } from '../hooks.ts';
import type { DepthRange } from '../inspector.ts';
import { choice, conversation, text } from './fields.ts';

export const compaction = {
  /** Returns at once; `job` events follow. With `upTo`, it ends with that entry's turn. A `focus` makes it a summary. */
  start: oc
    .input(
      conversation.extend({
        upTo: z.int().optional(),
        strategy: z.enum(STRATEGIES).optional(),
        focus: z.string().trim().max(2000, 'Say what to keep in 2,000 characters or fewer.').optional(),
      }),
    )
    .output(type<Job>()),
  cancel: oc.input(conversation),
  /** Answers a failed job with one of its problem's choices. */
  choose: oc.input(conversation.extend({ choice })),
  /** Runs a failed job again. */
  retry: oc.input(conversation),
  /** What `start` would fold now. Null when there is nothing to. */
  plan: oc.input(conversation.extend({ upTo: z.int().optional() })).output(type<DepthRange | null>()),
  /** Takes the checkpoint in use out of use. With `checkpoint`, only if it is still that one. */
  undo: oc.input(conversation.extend({ checkpoint: z.int().optional() })),
  /** Puts a rejected checkpoint back into use, or the one last undone, with no request. */
  restore: oc.input(conversation.extend({ checkpoint: z.int().optional() })),
  /** Makes a new checkpoint from the one in use. */
  editSummary: oc.input(
    conversation.extend({ checkpoint: z.int(), text: text.trim().min(1, 'A summary cannot be empty.') }),
  ),
  dismiss: oc.input(conversation),
  jobs: oc.output(type<Job[]>()),
};

export const analytics = {
  overview: oc.input(conversation).output(type<Overview>()),
  /** `before` is the last attempt of the page before. */
  attempts: oc
    .input(conversation.extend({ before: z.int().optional(), limit: z.int().min(1).max(500) }))
    .output(type<AttemptPage>()),
};

export const hooks = {
  /** Reads hooks.json anew. */
  list: oc.output(type<HooksState>()),
  /** Takes the command as the user saw it, so that one changed meanwhile is not trusted unseen. */
  setTrust: oc.input(z.object({ command: text, isTrusted: z.boolean() })),
};
