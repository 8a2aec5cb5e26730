import { z } from 'zod';
import { formatCount } from '../../shared/format.ts';
import { RECALL_TOOL, formatSources } from '../../shared/recall.ts';
import { formatTime } from '../history/time.ts';
import { sumTokens } from '../history/tokens.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Searcher } from '../search/searcher.ts';
import { reachOf, spotsIn } from '../store/recall.ts';
import type { Store } from '../store/store.ts';
import type { Tool } from './tool.ts';

/** One look-up takes this share of the window, within these bounds. */
const WINDOW_SHARE = 0.08;
const MIN_TOKENS = 200;
const MAX_TOKENS = 4000;
/** So many messages are ranked, and hits of so many tokens excerpted, in less time than a thread takes to start. */
const QUICK_MESSAGES = 25_000;
const QUICK_TOKENS = 20_000;

// Models fill in the fields that they do not mean with null, zero or nothing.
const inputSchema = z.object({
  query: z.string().trim().nullish(),
  entry: z.coerce.number().int().nullish(),
  offset: z.coerce.number().int().min(0).nullish(),
});

/** Lets the model search and read the originals that a checkpoint stands for. */
export function recallTool(store: Store, clock: Clock, searcher: Searcher): Tool {
  return {
    name: RECALL_TOOL,
    description:
      'Search earlier messages by query (key words, any date), or read around an entry. With offset, read on in a long one.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string' }, entry: { type: 'integer' }, offset: { type: 'integer' } },
    },

    offer({ conversation, identity }) {
      const { folded } = reachOf(store, conversation, identity);
      const [first] = spotsIn(store.sql, folded, 1);
      const [last] = spotsIn(store.sql, folded, 1, 'last');
      if (!first || !last) return null;
      const through = (depth: number): number => store.branches.at(conversation, depth)?.totalMessages ?? 0;
      const days = [...new Set([first, last].map(({ time }) => formatTime(time).slice(0, 10)))].join(' to ');
      return (
        `${formatCount(through(last.depth) - through(first.depth - 1), 'earlier message')} (${days}) got folded away. ` +
        `Use ${RECALL_TOOL} for their exact words or details before you guess or say you don't know. ` +
        'Cite one as [words](#entry-N).'
      );
    },

    async run(input, { conversation, identity, window, signal }) {
      const { query, entry, offset } = inputSchema.safeParse(input).data ?? {};
      const tokens = Math.max(MIN_TOKENS, Math.min(MAX_TOKENS, window * WINDOW_SHARE));
      // The stemmer and its word lists would slow every launch.
      const { findHits, quoteHits, readSources } = await import('../search/recall/sources.ts');
      if (entry) return formatSources(readSources(store, { conversation, entry, offset: offset ?? 0, tokens }));
      if (!query) throw new Error('Give a query to search for, or an entry to read.');
      const search = { conversation, identity, query, tokens, now: clock.now() };
      if ((store.branches.head(conversation)?.totalMessages ?? 0) <= QUICK_MESSAGES) {
        const hits = await findHits(store, search);
        if (sumTokens(hits) <= QUICK_TOKENS) return formatSources(quoteHits(hits, search));
      }
      return formatSources(await searcher.recall(search, signal));
    },
  };
}
