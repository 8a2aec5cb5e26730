import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { SearchResults } from '../search.ts';
import { text } from './fields.ts';

export const search = {
  /** Titles and messages on every branch, or the messages of one conversation. Abort a call that is outdated. */
  find: oc
    .input(
      z.object({
        query: text,
        conversation: z.string().optional(),
        offset: z.int().min(0).optional(),
        limit: z.int().min(1).max(500),
      }),
    )
    .output(type<SearchResults>()),
};
