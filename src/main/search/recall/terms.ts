import { stem } from 'porter2';
import irregularNouns from 'wink-lexicon/src/wn-noun-exceptions.js';
import irregularVerbs from 'wink-lexicon/src/wn-verb-exceptions.js';

/** One thing that a query asks for. */
export interface Term {
  /** The stem of a word, or up to two characters of a script without spaces. */
  root: string;
  /** As it was typed, then its irregular forms. */
  forms: string[];
}

const MAX_TERMS = 16;
/** A stem this long also matches the longer words that it begins, which serves other languages than English too. */
const LONG_STEM = 5;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, 'u');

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

/** Without case, and without accents on Latin letters, as the index has it. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[\u00c0-\u036f\u1e00-\u1eff]/.test(lower)
    ? lower
        .normalize('NFD')
        .replace(/(?<=[a-z])[\u0300-\u036f]+/g, '')
        .normalize('NFC')
    : lower;
}

export function wordsOf(text: string): string[] {
  return fold(text).match(WORD) ?? [];
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_START.test(word);
}

export function termsOf(query: string): Term[] {
  const words = wordsOf(query);
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  const terms = (telling.length > 0 ? telling : words).flatMap((word) =>
    isUnspaced(word) ? pairsOf(word) : [termOf(word)],
  );
  return [...new Map(terms.map((term) => [term.root, term])).values()].slice(0, MAX_TERMS);
}

function termOf(word: string): Term {
  const base = BASE_FORMS.get(word) ?? word;
  const forms = new Set([word, base]);
  for (const [form, its] of BASE_FORMS) if (its === base) forms.add(form);
  return { root: stem(base), forms: [...forms] };
}

/** Overlapping pairs need no dictionary. One character can be a word as well, so those that stand as one count too. */
function pairsOf(run: string): Term[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  const singles = Array.from(
    new Intl.Segmenter('zh', { granularity: 'word' }).segment(run),
    ({ segment }) => segment,
  ).filter((word) => word === characters[0] || (characters.includes(word) && /\p{sc=Han}/u.test(word)));
  return [...singles, ...pairs].map((root) => ({ root, forms: [root] }));
}

/** What every regular form begins with. A stem can end in a letter that some of them lack: "happi", "hope". */
export function prefixOf({ root }: Term): string {
  return root.length > 3 ? root.replace(/[eiy]$/, '') : root;
}

export function isFormOf({ root, forms }: Term, word: string): boolean {
  return forms.includes(word) || (root.length >= LONG_STEM && word.startsWith(root)) || stem(word) === root;
}

/** Where the terms occur in a text, in order. The places are those of the folded text, which is as long as a rule. */
export function occurrences(terms: readonly Term[], text: string): { term: Term; at: number }[] {
  const folded = fold(text);
  const found: { term: Term; at: number }[] = [];
  for (const term of terms) {
    const prefix = prefixOf(term);
    const isAnywhere = isUnspaced(prefix);
    for (const start of [prefix, ...term.forms.filter((form) => !form.startsWith(prefix))]) {
      for (let at = folded.indexOf(start); at >= 0; at = folded.indexOf(start, at + 1)) {
        if (isAnywhere || isFormOf(term, wordAt(folded, at))) found.push({ term, at });
      }
    }
  }
  return found.sort((a, b) => a.at - b.at);
}

/** Empty in the middle of a word. */
function wordAt(text: string, at: number): string {
  const before = text.charAt(at - 1);
  return before.match(WORD) && !isUnspaced(before) ? '' : (text.slice(at, at + 80).match(WORD)?.[0] ?? '');
}
