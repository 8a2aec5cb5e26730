import { stem } from 'porter2';
import irregularNouns from 'wink-lexicon/src/wn-noun-exceptions.js';
import irregularVerbs from 'wink-lexicon/src/wn-verb-exceptions.js';
import { locateWords, normalise } from '../../../shared/words.ts';

/** One thing that a query asks for. */
export interface Term {
  /** The stem of a word, or one or two characters of a script without spaces, set apart as in the index. */
  root: string;
  /** As it was typed, then its irregular forms. */
  forms: string[];
}

const MAX_TERMS = 32;
/** A stem this long also matches the longer words that it begins, which serves other languages than English too. */
const LONG_STEM = 5;

/** English function words, and what is left of contractions. In other languages, being common costs a word its weight. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can could d did
  didn do does doesn doing don during each for from had has have having he her here hers herself him himself his how i if
  in into is isn it its itself just ll m many may me might more most much my myself no nor not of off on once only or other
  our ours out over own re s same shall she should so some such t than that the their theirs them themselves then there
  these they this those through to too under until up us ve very was wasn we were what when where which while who whom
  whose why will with would you your yours`.split(/\s+/),
);

const BASE_FORMS = new Map([...Object.entries(irregularNouns), ...Object.entries(irregularVerbs)]);
/** By their stem. */
const IRREGULAR_FORMS = new Map<string, string[]>();
for (const [form, base] of BASE_FORMS) {
  const root = stem(base);
  IRREGULAR_FORMS.set(root, [...(IRREGULAR_FORMS.get(root) ?? []), form]);
}

/** The index sets each character of such a script apart. */
export function isUnspaced(root: string): boolean {
  return normalise(root) !== root;
}

export function termsOf(query: string): Term[] {
  const words = Array.from(locateWords(query));
  const telling = words.filter(({ word }) => !STOP_WORDS.has(word));
  const terms = (telling.length > 0 ? telling : words).flatMap(({ word, start, end }, index, all): Term[] => {
    if (!isUnspaced(word)) return [termOf(word)];
    // Overlapping pairs need no dictionary. A Chinese character is often a word alone as well.
    const [before, after] = [all[index - 1], all[index + 1]];
    const pair = after?.start === end && isUnspaced(after.word) ? [`${word} ${after.word}`] : [];
    const isAlone = pair.length === 0 && !(before?.end === start && isUnspaced(before.word));
    const single = isAlone || /\p{sc=Han}/u.test(word) ? [word] : [];
    return [...single, ...pair].map((root) => ({ root, forms: [root] }));
  });
  return [...new Map(terms.map((term) => [term.root, term])).values()].slice(0, MAX_TERMS);
}

function termOf(word: string): Term {
  const root = stem(BASE_FORMS.get(word) ?? word);
  return { root, forms: [word, ...(IRREGULAR_FORMS.get(root) ?? [])] };
}

/** What every regular form begins with. A stem can end in a letter that some of them lack: "happi", "hope". */
export function prefixOf({ root }: Term): string {
  return root.length > 3 ? root.replace(/[eiy]$/, '') : root;
}

export function isFormOf({ root, forms }: Term, word: string): boolean {
  return forms.includes(word) || (root.length >= LONG_STEM && word.startsWith(root)) || stem(word) === root;
}

/** Where the terms occur among a text's words, in order. */
export function occurrences(terms: readonly Term[], words: readonly string[]): { term: Term; at: number }[] {
  const found: { term: Term; at: number }[] = [];
  for (const term of terms) {
    const [prefix = '', second] = isUnspaced(term.root) ? term.root.split(' ') : [prefixOf(term)];
    words.forEach((word, at) => {
      if (!word.startsWith(prefix) && !term.forms.includes(word)) return;
      if (second ? words[at + 1] === second : isFormOf(term, word)) found.push({ term, at });
    });
  }
  return found.sort((a, b) => a.at - b.at);
}
