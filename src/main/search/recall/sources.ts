import { type Source, formatSources } from '../../../shared/recall.ts';
import { locateWords } from '../../../shared/words.ts';
import type { Entry } from '../../history/entries.ts';
import { fullTextOf } from '../../history/items.ts';
import { formatTime } from '../../history/time.ts';
import { countText } from '../../history/tokens.ts';
import { recallFloor, spotsIn } from '../../store/recall.ts';
import type { Store } from '../../store/store.ts';
import { type RecallQuery, rankForRecall } from '../recall.ts';
import { type Term, occurrences, termsOf } from './terms.ts';

const MAX_HITS = 10;
/** A smaller budget buys fewer hits, so that each stays worth reading. */
const MIN_HIT_TOKENS = 120;
/** Every later turn pays for a look-up, so the rest of a long message waits until it is asked for. */
const MAX_EXCERPT_TOKENS = 400;
const NEIGHBOURS = 2;
/** Matches this close together, in words, make one passage. */
const PASSAGE_WORDS = 30;
const LEAD_WORDS = 10;
/** No text is thinner than this, which bounds how much of a long one is counted. */
const MAX_CHARACTERS_PER_TOKEN = 10;

export type Search = Omit<RecallQuery, 'limit'> & { tokens: number };

/** The best matches, as many as the tokens can quote. The turn that asks is never among them. */
export async function findHits(store: Store, search: Search): Promise<Entry[]> {
  const { conversation, tokens } = search;
  const { branches, entries } = store;
  const limit = Math.max(1, Math.min(MAX_HITS, Math.floor(tokens / MIN_HIT_TOKENS)));
  const asking = branches.turnStart(branches.head(conversation))?.id;
  return (await rankForRecall(store, { ...search, limit }))
    .filter(({ entry }) => entry !== asking)
    .map(({ entry }) => branches.get(conversation, entry))
    .flatMap(({ depth }) => entries.range(conversation, depth, depth));
}

export function quoteHits(hits: readonly Entry[], { query, tokens }: Search): Source[] {
  const terms = termsOf(query);
  return quoteAll(hits, tokens - countText(formatSources([])), (text) => passageStart(terms, text));
}

/** A message among its neighbours or, given an offset, that message alone from there on. */
export function readSources(
  store: Store,
  { conversation, entry, offset, tokens }: { conversation: string; entry: number; offset?: number; tokens: number },
): Source[] {
  const first = recallFloor(store, conversation);
  const depth = entry - 1;
  const messages = (from: number, last: number, limit: number, end?: 'last'): Entry[] =>
    spotsIn(store.sql, { conversation, first: Math.max(first, from), last }, limit, end).flatMap((spot) =>
      store.entries.range(conversation, spot.depth, spot.depth),
    );
  const [wanted] = messages(depth, depth, 1);
  if (!wanted) throw new Error(`There is no message ${entry} to read. Search for it first.`);
  const room = tokens - countText(formatSources([]));
  const count = offset ? 0 : Math.min(NEIGHBOURS, Math.floor(room / (4 * MIN_HIT_TOKENS)));
  const neighbours = quoteAll(
    [...messages(0, depth - 1, count, 'last'), ...messages(depth + 1, Number.MAX_SAFE_INTEGER, count)],
    room / 2,
    () => 0,
  );
  const left = neighbours.reduce((sum, source) => sum - sizeOf(source), room);
  return [...neighbours, quote(wanted, left, () => offset ?? 0, true)].sort((a, b) => a.entry - b.entry);
}

function sizeOf(source: Source): number {
  return countText(`${JSON.stringify(source)},`);
}

/** Shares the tokens evenly. The short are served first, and what they leave goes to the long. */
function quoteAll(entries: readonly Entry[], tokens: number, startOf: (text: string) => number): Source[] {
  const sources: Source[] = [];
  for (const [served, entry] of entries.toSorted((a, b) => a.tokens - b.tokens).entries()) {
    const source = quote(entry, Math.min(MAX_EXCERPT_TOKENS, tokens / (entries.length - served)), startOf);
    sources[entries.indexOf(entry)] = source;
    tokens -= sizeOf(source);
  }
  return sources;
}

function quote(
  { depth, item, kind, createdAt }: Entry,
  tokens: number,
  startOf: (text: string) => number,
  isFromStart = false,
): Source {
  const text = fullTextOf(item);
  const { length } = text;
  const isTool = item.type === 'foreign' && item.author === 'tool';
  const speaker = isTool ? 'tool' : kind === 'user' ? 'user' : 'assistant';
  const between = (offset: number, end: number): Source => ({
    entry: depth + 1,
    speaker,
    date: formatTime(createdAt),
    text: text.slice(offset, end).toWellFormed(),
    ...(end - offset < length && { part: { offset, end, length } }),
  });
  const fits = (offset: number, end: number): boolean =>
    end - offset <= tokens * MAX_CHARACTERS_PER_TOKEN && sizeOf(between(offset, end)) <= tokens;
  const offset = !isFromStart && fits(0, length) ? 0 : Math.min(length, startOf(text));
  if (fits(offset, length)) return between(offset, length);
  let end = offset;
  for (let step = 2 ** Math.floor(Math.log2(length)); step >= 1; step /= 2) {
    if (end + step < length && fits(offset, end + step)) end += step;
  }
  // The cut must not part the halves of a character.
  return between(offset, /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end);
}

/** A little before the best match in the passage with the most terms. One that the text has often counts for less. */
function passageStart(terms: readonly Term[], text: string): number {
  const words = Array.from(locateWords(text));
  const found = occurrences(
    terms,
    words.map(({ word }) => word),
  );
  const counts = new Map<Term, number>();
  for (const { term } of found) counts.set(term, (counts.get(term) ?? 0) + 1);
  const worth = (term: Term): number => 1 / Math.sqrt(counts.get(term) ?? 1);
  let best = { at: 0, score: 0 };
  for (const [index, { at }] of found.entries()) {
    const passage = found.slice(index, index + PASSAGE_WORDS).filter((each) => each.at < at + PASSAGE_WORDS);
    const score = [...new Set(passage.map(({ term }) => term))].reduce((sum, term) => sum + worth(term), 0);
    if (score > best.score)
      best = { at: passage.toSorted((a, b) => worth(b.term) - worth(a.term))[0]?.at ?? at, score };
  }
  return best.at > LEAD_WORDS ? (words[best.at - LEAD_WORDS]?.start ?? 0) : 0;
}
