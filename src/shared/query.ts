import { locateWords, wordsOf } from './words.ts';

/** Words that must follow one another. */
export interface Term {
  words: string[];
  /** Whether the last word may go on: `asked` with a star, `unfinished` while it is being typed. */
  prefix: 'asked' | 'unfinished' | null;
}

export interface Match {
  start: number;
  end: number;
}

/** A quoted phrase, closed or not, or else a run without spaces. */
const TERM = /["“”„«»＂]([^"“”„«»＂]*)(["“”„«»＂]\*?)?|[^\s"“”„«»＂]+/g;

/** Any text is a query. A message must hold every term. The longest comes first, as it says the most. */
export function parseQuery(query: string): Term[] {
  const terms = new Map<string, Term>();
  for (const { 0: typed, 2: closingQuote, index } of query.matchAll(TERM)) {
    const isUnfinished = index + typed.length === query.length && !closingQuote && !/[\s\p{P}\p{Sm}]$/u.test(typed);
    const words = wordsOf(typed);
    const prefix = typed.endsWith('*') ? 'asked' : isUnfinished ? 'unfinished' : null;
    if (words.length > 0) terms.set(`${words.join()} ${prefix}`, { words, prefix });
  }
  return [...terms.values()].sort((a, b) => b.words.join().length - a.words.join().length);
}

/** Where the terms stand in original text, by their ends. Matches may overlap. */
export function* findMatches(text: string, terms: readonly Term[]): Generator<Match> {
  const reach = Math.max(0, ...terms.map(({ words }) => words.length));
  const recent: { word: string; start: number }[] = [];
  if (reach === 0) return;
  for (const located of locateWords(text)) {
    if (recent.push(located) > reach) recent.shift();
    for (const { words, prefix } of terms) {
      const first = recent.length - words.length;
      const fits = (word: string, index: number): boolean =>
        prefix && index === words.length - 1 ? located.word.startsWith(word) : recent[first + index]!.word === word;
      if (first >= 0 && words.every(fits)) yield { start: recent[first]!.start, end: located.end };
    }
  }
}

/** The match to show: the first of the longest term that the text holds. */
export function findBestMatch(text: string, terms: readonly Term[]): Match | undefined {
  for (const term of terms) for (const match of findMatches(text, [term])) return match;
  return undefined;
}
