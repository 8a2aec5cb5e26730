import { setImmediate as nextTask } from 'node:timers/promises';
import { wordsOf } from '../../../shared/words.ts';
import type { Entry } from '../../history/entries.ts';
import { fullTextOf } from '../../history/items.ts';
import { mapInSlices } from '../../runtime/pace.ts';
import {
  type Spot,
  type Stretch,
  depthAtTime,
  entriesWith,
  spotsAmong,
  spotsIn,
  wordsFrom,
} from '../../store/recall.ts';
import type { Store } from '../../store/store.ts';
import { likenessOf, vectorsOf } from './likeness.ts';
import { DAY, type Period, periodsOf } from './periods.ts';
import { type Term, isFormOf, isUnspaced, occurrences, prefixOf, termsOf } from './terms.ts';

/** What each signal is worth. docs/recall.md says how these were checked. */
export const WEIGHTS = {
  /** BM25's b. */
  length: 0.75,
  /** The share of a match that the next message gets, as its answer. */
  answer: 0.6,
  /** The share that the other messages within two places get. */
  nearby: 0.4,
  /** The share that every message of the same sitting gets besides. */
  sitting: 0.5,
  /** A named time counts as this many words that are as rare as its messages. */
  period: 3,
  /** The share that is added for a word said again, or next to another of the query's. */
  emphasis: 0.2,
  /** The share that is added when the query names the speaker. */
  speaker: 0.75,
  /** The share of the leading hits' scores that goes to a message with the same other words. */
  likeness: 1,
};
export type Weights = typeof WEIGHTS;

const SATURATION = 1.2;
const SITTING_GAP = DAY / 24;
/** People tell of a day in the days after it. */
const TOLD_WITHIN = 7 * DAY;
/** How many of the best matches have their neighbours weighed, and how many of all those are then read. */
const SHORTLIST = 100;
/** Once rarer words have found this many messages, a word with more matches only adds to their scores. */
const PLENTY = 1000;
/** So many of the best are compared with so many leaders. */
const COMPARED = 50;
const LEADERS = 3;
const READ_LENGTH = 8000;
const ADJACENT_WORDS = 4;

interface Matches {
  term: Term;
  rarity: number;
  /** From 0 to about 1, by position. */
  strength: Map<number, number>;
  sittings: Set<number>;
}

function rarityOf(count: number, total: number): number {
  return Math.log(1 + (Math.max(0, total - count) + 0.5) / (count + 0.5));
}

function best<T>(items: readonly T[], count: number, scoreOf: (item: T) => number): { item: T; score: number }[] {
  // Of two that are equal, the later is likelier to hold still.
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .reverse()
    .sort((a, b) => b.score - a.score)
    .slice(0, count);
}

/**
 * Ranks one stretch for one query: every match by the index alone, then a shortlist by its text. It gives the
 * thread back between steps, so the branch must stay as it is meanwhile, as it does in a turn.
 */
export async function rank(
  store: Store,
  stretch: Stretch,
  query: string,
  limit: number,
  now: number,
  weights: Weights,
): Promise<Entry[]> {
  const { sql, branches, entries } = store;
  const { conversation } = stretch;
  const [first] = spotsIn(sql, stretch, 1);
  const [last] = spotsIn(sql, stretch, 1, 'last');
  if (!first || !last) return [];
  const total = last.position - first.position + 1;
  const meanTokens =
    (branches.totalAt(conversation, last.depth) - branches.totalAt(conversation, first.depth - 1)) / total;

  const terms = termsOf(query);
  const found = await mapInSlices(terms, (term) => entriesWith(sql, phrasesOf(store, term), first.id, last.id));
  const { matched, unread } = gather(store, stretch, found);
  await nextTask();
  const periods = periodsOf(query, [first.time, last.time], now).map((period) => locate(store, stretch, period));
  const inPeriods = periods.reduce((sum, { within }) => sum + within.last - within.first + 1, 0);
  const periodRarity = rarityOf(inPeriods, last.depth - first.depth + 1);

  const sittingOf = sittings(matched);
  const byId = new Map(matched.map((spot) => [spot.id, spot]));
  const matches = terms.map((term, index): Matches => {
    const strength = new Map<number, number>();
    const inSittings = new Set<number>();
    for (const id of found[index] ?? []) {
      const spot = byId.get(id);
      if (!spot) continue;
      const length = 1 - weights.length + (weights.length * spot.tokens) / meanTokens;
      strength.set(spot.position, (SATURATION + 1) / (SATURATION * length + 1));
      inSittings.add(sittingOf(spot));
    }
    return {
      term,
      rarity: rarityOf(unread.get(found[index] ?? []) ?? strength.size, total),
      strength,
      sittings: inSittings,
    };
  });

  function scoreInPlace(spot: Spot): number {
    const { position, time } = spot;
    const sitting = sittingOf(spot);
    let score = 0;
    for (const { rarity, strength, sittings } of matches) {
      const at = (offset: number): number => strength.get(position + offset) ?? 0;
      const share = Math.max(at(0), weights.answer * at(-1), weights.nearby * Math.max(at(-2), at(1), at(2)));
      score += rarity * (share + (sittings.has(sitting) ? weights.sitting : 0));
    }
    const timeliness = Math.max(0, ...periods.map(({ period }) => timelinessOf(time, period)));
    return score + weights.period * periodRarity * timeliness;
  }

  const size = Math.max(SHORTLIST, limit);
  const seeds = best(matched, size, scoreInPlace).map(({ item }) => item);
  const candidates = [
    ...seeds,
    ...seeds.flatMap(({ depth }) => [
      ...spotsIn(sql, { ...stretch, first: depth + 1 }, 2),
      ...spotsIn(sql, { ...stretch, last: depth - 1 }, 2, 'last'),
    ]),
    ...periods.flatMap(({ within }) => spotsIn(sql, within, SHORTLIST)),
  ];
  const distinct = [...new Map(candidates.map((spot) => [spot.id, spot])).values()].sort((a, b) => a.id - b.id);
  const shortlist = best(distinct, size, scoreInPlace).flatMap(({ item: { depth }, score }) =>
    entries.range(conversation, depth, depth).map((entry) => ({ entry, score })),
  );
  const isNamed = speakerTest(query);
  await nextTask();
  const read = await mapInSlices(shortlist.reverse(), ({ entry, score }) => {
    const text = fullTextOf(entry.item);
    const emphasis = weights.emphasis * emphasisIn(text.slice(0, READ_LENGTH), matches);
    return { entry, score: (score + emphasis) * (isNamed(entry, text) ? 1 + weights.speaker : 1) };
  });
  await nextTask();
  const ranked = best(read, Math.max(COMPARED, limit), ({ score }) => score).map(({ item }) => item);
  return withFeedback(ranked, terms, weights.likeness).slice(0, limit);
}

/** Pseudo-relevance feedback: the leaders keep their places, and the rest rise by how much they resemble them. */
function withFeedback(
  ranked: readonly { entry: Entry; score: number }[],
  terms: readonly Term[],
  weight: number,
): Entry[] {
  const vectors = vectorsOf(
    ranked.map(({ entry }) => fullTextOf(entry.item)),
    terms,
  );
  const hits = ranked.map((hit, index) => ({ ...hit, vector: vectors[index]! }));
  const leaders = hits.splice(0, LEADERS);
  const rest = best(hits.reverse(), hits.length, ({ score, vector }) =>
    leaders.reduce((sum, leader) => sum + (weight * leader.score * likenessOf(vector, leader.vector)) / LEADERS, score),
  );
  return [...leaders, ...rest.map(({ item }) => item)].map(({ entry }) => entry);
}

/** The matches in the stretch, oldest first. For each list too long to look through, about how many of it are there. */
function gather(
  { sql }: Store,
  stretch: Stretch,
  found: number[][],
): { matched: Spot[]; unread: Map<number[], number> } {
  const seen = new Set<number>();
  const unread = new Map<number[], number>();
  let matched: Spot[] = [];
  for (const ids of found.toSorted((a, b) => a.length - b.length)) {
    if (matched.length >= PLENTY && ids.length > PLENTY) unread.set(ids, (ids.length * matched.length) / seen.size);
    else
      matched = matched.concat(
        spotsAmong(
          sql,
          stretch,
          ids.filter((id) => !seen.has(id) && seen.add(id)),
        ),
      );
  }
  return { matched: matched.sort((a, b) => a.id - b.id), unread };
}

/** The index is not stemmed, so a term stands for all the words in it that are its forms. */
function phrasesOf({ sql }: Store, term: Term): string[] {
  if (isUnspaced(term.root)) return term.forms;
  const regular = term.root.length > 1 ? wordsFrom(sql, prefixOf(term)).filter((word) => isFormOf(term, word)) : [];
  return [...new Set([...term.forms, ...regular])];
}

function locate({ sql }: Store, stretch: Stretch, period: Period): { period: Period; within: Stretch } {
  const first = depthAtTime(sql, stretch, period[0]);
  return { period, within: { ...stretch, first, last: depthAtTime(sql, stretch, period[1] + TOLD_WITHIN) - 1 } };
}

function timelinessOf(time: number, [start, end]: Period): number {
  if (time < start || time >= end + TOLD_WITHIN) return 0;
  return time < end ? 1 : 0.5;
}

/** Numbers the runs of matches that no long pause parts. Another message belongs to the run nearest in time, if any. */
function sittings(matched: readonly Spot[]): (spot: Spot) => number {
  const slotOf = (time: number): number => Math.floor(time / SITTING_GAP);
  const runs = new Map<number, number>();
  for (const { time } of matched) runs.set(slotOf(time), runs.get(slotOf(time) - 1) ?? slotOf(time));
  return ({ time }) => runs.get(slotOf(time)) ?? runs.get(slotOf(time) - 1) ?? runs.get(slotOf(time) + 1) ?? NaN;
}

/** The rarity of the terms that a text repeats, and of those that follow each other closely as in the query. */
function emphasisIn(text: string, matches: readonly Matches[]): number {
  const found = occurrences(
    matches.map(({ term }) => term),
    wordsOf(text),
  );
  return matches.reduce((sum, { term, rarity }, index) => {
    const count = found.filter((each) => each.term === term).length;
    const isInPhrase = found.some(({ term: each, at }, place) => {
      const before = found[place - 1];
      return each === term && before && before.term === matches[index - 1]?.term && at - before.at < ADJACENT_WORDS;
    });
    return sum + rarity * (Math.log2(Math.min(4, count || 1)) + Number(isInPhrase));
  }, 0);
}

/** A query names a speaker by role, or by the "Name:" with which a pasted transcript begins each message. */
function speakerTest(query: string): (entry: Entry, text: string) => boolean {
  const words = new Set(wordsOf(query));
  const roles = {
    user: /\b(i|user) (said|say|told|tell|asked|ask|wrote|write|mention(ed)?)\b/i.test(query),
    assistant: /\b(you|assistant) (said|say|told|tell|wrote|write|(mention|suggest|recommend)(ed)?)\b/i.test(query),
  };
  return ({ kind }, text) => {
    const name = wordsOf(/^([\p{L} .'-]{1,30})[:：]/u.exec(text)?.[1] ?? '')[0];
    return (name !== undefined && words.has(name)) || (kind === 'user' ? roles.user : roles.assistant);
  };
}
