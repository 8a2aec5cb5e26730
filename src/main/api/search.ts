import type { Hit } from '../../shared/search.ts';
import { findAccess } from '../chat/resolve.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function searchRoutes(parts: Parts): EngineRouter['search'] {
  return {
    find: api.search.find.handler(async ({ input, signal }) => {
      const { hits, hasMore } = await parts.searcher.search(input, signal);
      // Which checkpoint is in use depends on the account, which the thread does not know.
      const marked = hits.map((hit): Hit =>
        hit.entry === null
          ? hit
          : { ...hit, isCompacted: hit.isOnBranch && hit.depth <= compactedDepth(parts, hit.conversation) },
      );
      return { hits: marked, hasMore };
    }),
  };
}

/** As the account that the conversation is on sees it. */
export function compactedDepth(parts: Parts, conversation: string): number {
  const { conversations, checkpoints } = parts.store;
  const access = findAccess(parts, conversations.find(conversation)?.account ?? null);
  return checkpoints.compactedDepth(conversation, access?.identity ?? null);
}
