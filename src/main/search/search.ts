import { PleatError } from '../../shared/errors.ts';
import { MAX_QUERY_LENGTH } from '../../shared/limits.ts';
import { type Term, findBestMatch, parseQuery } from '../../shared/query.ts';
import type { MessageHit, SearchResults, TitleHit } from '../../shared/search.ts';
import { normalise } from '../../shared/words.ts';
import { type FoundMessage, matchEntries, readFoundMessage, readTitles } from '../store/search.ts';
import type { Store } from '../store/store.ts';
import { markMatches, snippetOf } from './snippet.ts';

export interface SearchRequest {
  query: string;
  /** The default is all of them. */
  conversation?: string;
  offset?: number;
  limit: number;
}

export type Found = SearchResults<TitleHit | MessageHit>;

/** More titles than this would bury the messages, so the rest come after them. */
const LEADING_TITLES = 3;

/** A page of titles and messages, with snippets. */
export function search(store: Store, { query, conversation, offset = 0, limit }: SearchRequest): Found {
  const terms = termsOf(query);
  const end = offset + limit;
  return store.sql.read(() => {
    const titles = conversation === undefined ? findTitles(store, terms) : [];
    const entries = rankEntries(store, terms, conversation, end + 1);
    const ranked = [...titles.slice(0, LEADING_TITLES), ...entries, ...titles.slice(LEADING_TITLES)];
    const hits = ranked.slice(offset, end).map((found) => {
      if (typeof found !== 'number') return { ...found, snippet: markMatches(found.snippet.join(''), terms) };
      const { text, ...message } = readFoundMessage(store.sql, found);
      return { ...message, snippet: snippetOf(text, terms) };
    });
    return { hits, hasMore: ranked.length > end };
  });
}

/** The same messages in the same order, each with its whole text. */
export function searchMessages(store: Store, { query, conversation, limit }: SearchRequest): FoundMessage[] {
  const terms = termsOf(query);
  return store.sql.read(() =>
    rankEntries(store, terms, conversation, limit).map((entry) => readFoundMessage(store.sql, entry)),
  );
}

function termsOf(query: string): Term[] {
  if (query.length <= MAX_QUERY_LENGTH) return parseQuery(query);
  throw new PleatError('invalid-input', 'That search is over 1,000 characters. Use a part of it.');
}

/** The word being typed counts first as it stands, and then as the start of longer words. */
function rankEntries(store: Store, terms: Term[], conversation: string | undefined, limit: number): number[] {
  if (conversation !== undefined) store.conversations.get(conversation);
  if (terms.length === 0) return [];
  const asTyped = terms.map((term) => (term.prefix === 'unfinished' ? { ...term, prefix: null } : term));
  const exact = matchEntries(store.sql, asTyped, conversation, limit);
  if (exact.length === limit || !terms.some(({ prefix }) => prefix === 'unfinished')) return exact;
  return [...new Set([...exact, ...matchEntries(store.sql, terms, conversation, limit)])].slice(0, limit);
}

function findTitles(store: Store, terms: Term[]): TitleHit[] {
  const word = terms[0]?.words[0];
  if (word === undefined) return [];
  return readTitles(store.sql)
    .filter(({ title }) => normalise(title).includes(word) && terms.every((term) => findBestMatch(title, [term])))
    .map(({ id, title, updatedAt }) => ({ conversation: id, entry: null, snippet: [title], createdAt: updatedAt }));
}
