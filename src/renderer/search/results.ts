import { useEffect, useState } from 'react';
import type { Problem } from '../../shared/errors.ts';
import type { Hit, SearchResults } from '../../shared/search.ts';
import { engine, problemOf } from '../engine.ts';

const PAGE_HITS = 20;

interface Results extends SearchResults {
  /** What was searched for, and where. */
  query: string;
  conversation: string | undefined;
  problem?: Problem;
}

/** The last results stay until the next arrive, so the list does not flicker as the user types. */
export function useResults(
  query: string,
  conversation: string | undefined,
): Results & { isStale: boolean; loadMore: () => void } {
  const [results, setResults] = useState<Results>({ query: '', conversation, hits: [], hasMore: false });
  const [extending, setExtending] = useState<Results | null>(null);
  const isStale = results.query !== query || results.conversation !== conversation;
  const earlier = !isStale && extending === results ? results.hits : null;

  useEffect(() => {
    if (!isStale && !earlier) return undefined;
    const asking = new AbortController();
    const { signal } = asking;
    const show = (page: SearchResults, problem?: Problem): void => {
      if (signal.aborted) return;
      setResults({ query, conversation, hits: join(earlier ?? [], page.hits), hasMore: page.hasMore, problem });
    };
    engine.search
      .find({ query, conversation, offset: earlier?.length, limit: PAGE_HITS }, { signal })
      .then(show, (error: unknown) => show({ hits: [], hasMore: false }, problemOf(error)));
    return () => asking.abort();
  }, [query, conversation, isStale, earlier]);

  // The thread starts while the user reaches for the first key.
  useEffect(() => void engine.search.find({ query: '', limit: 1 }).catch(() => {}), []);

  return { ...results, isStale, loadMore: () => results.hasMore && !isStale && setExtending(results) };
}

/** A message written between two pages shifts the ranks, which could bring a hit twice. */
function join(earlier: Hit[], later: Hit[]): Hit[] {
  const known = new Set(earlier.map((hit) => hit.entry ?? hit.conversation));
  return [...earlier, ...later.filter((hit) => !known.has(hit.entry ?? hit.conversation))];
}
