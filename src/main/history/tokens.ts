import { isImage } from '../../shared/attachments.ts';
import { COMMON_HAN } from './common-han.ts';
import { type Item, attachmentsOf, fullTextOf } from './items.ts';
import { asPlainMessage } from './notes.ts';

const ITEM_OVERHEAD = 4;
export const IMAGE_TOKENS = 1844;

/**
 * Kinds of UTF-16 code unit, with the tokens that each adds. A unit is of the first kind that matches it.
 * The figures here and in JOINS are a least-squares fit to o200k, over text in some forty languages, source code and data.
 */
const KINDS = {
  space: [/[ \t]+/g, 0.02],
  newline: [/[\n\r]+/g, 0.06],
  digit: [/[0-9]+/g, 0.33],
  punctuation: [/[!-/:-@[-`{-~]+/g, 0.12],
  upper: [/[A-Z]+/g, 0.1],
  /** Few English words end in one of these. */
  vowel: [/[aiou]+/g, 0.0],
  /** Letters that English uses little mark other languages, and random text such as base64. */
  rare: [/[jkqvxz]+/g, 0.8],
  lower: [/[a-z]+/g, 0.0],
  accented: [/[\u00c0-\u00ff]+/g, 0.42],
  extended: [/[\u0100-\u024f]+/g, 0.85],
  vietnamese: [/[\u1e00-\u1eff]+/g, 0.0],
  greek: [/[\u0370-\u03ff]+/g, 0.35],
  russian: [/[\u0430-\u0449\u044b-\u044f\u0451]+/g, 0.22],
  /** Capitals, and the letters of other languages than Russian. */
  cyrillic: [/[\u0400-\u052f]+/g, 1.0],
  /** Armenian and Georgian. */
  caucasian: [/[\u0530-\u058f\u10a0-\u10ff]+/g, 0.32],
  hebrew: [/[\u0590-\u05ff]+/g, 0.32],
  arabic: [/[\u0600-\u06ff]+/g, 0.3],
  devanagari: [/[\u0900-\u097f]+/g, 0.34],
  /** And Sinhala. */
  gurmukhi: [/[\u0a00-\u0a7f\u0d80-\u0dff]+/g, 0.61],
  odia: [/[\u0b00-\u0b7f]+/g, 1.14],
  /** And Gujarati and Kannada. */
  telugu: [/[\u0a80-\u0aff\u0c00-\u0cff]+/g, 0.44],
  indic: [/[\u0980-\u0dff]+/g, 0.37],
  thai: [/[\u0e00-\u0e7f]+/g, 0.42],
  /** And Burmese. */
  khmer: [/[\u1000-\u109f\u1780-\u17ff]+/g, 0.5],
  hiragana: [/[\u3040-\u309f]+/g, 0.57],
  katakana: [/[\u30a0-\u30ff]+/g, 0.64],
  commonHan: [new RegExp(`[${COMMON_HAN}]+`, 'g'), 0.48],
  han: [/[\u4e00-\u9fff]+/g, 1.58],
  hangul: [/[\uac00-\ud7af]+/g, 0.59],
  typographic: [/[\u00a0-\u00bf\u2000-\u206f\u3000-\u303f\uff00-\uff20]+/g, 0.82],
  symbol: [/[\ufe00-\ufe0f\u2070-\u2bff]+/g, 1.0],
  /** Half of an emoji. */
  surrogate: [/[\ud800-\udfff]+/g, 0.87],
  other: [/[\s\S]+/g, 2.75],
} satisfies Record<string, [RegExp, number]>;
type Kind = keyof typeof KINDS;

const ALL = Object.keys(KINDS) as Kind[];
const SMALL: Kind[] = ['vowel', 'rare', 'lower'];
const LATIN: Kind[] = [...SMALL, 'upper', 'accented', 'extended', 'vietnamese'];
const HAN: Kind[] = ['commonHan', 'han'];
const KANA: Kind[] = ['hiragana', 'katakana'];
const INDIC: Kind[] = ['devanagari', 'gurmukhi', 'odia', 'telugu', 'indic'];
const ALPHABETS: Kind[] = ['greek', 'russian', 'cyrillic', 'caucasian', 'hebrew', 'arabic', ...INDIC];
const allBut = (...kinds: Kind[]): Kind[] => ALL.filter((kind) => !kinds.includes(kind));

/** What is added where one kind follows another, which is where tokens tend to begin. */
const JOINS: [before: Kind[], after: Kind[], tokens: number][] = [
  [allBut(...LATIN, 'punctuation'), LATIN, 0.98],
  [['punctuation'], LATIN, 0.92],
  [SMALL, ['upper'], 0.84],
  [['vowel'], allBut(...LATIN), 0.11],
  [allBut('digit'), ['digit'], 0.65],
  [['space'], ['digit'], 0.75],
  [['digit'], LATIN, 0.15],
  [allBut('punctuation'), ['punctuation'], 0.61],
  [allBut('newline', 'punctuation'), ['newline'], 0.27],
  [['newline'], ['space'], 0.82],
  [['space'], [...HAN, ...KANA], 0.5],
  [KANA, HAN, 0.35],
  [['commonHan'], ['commonHan'], 0.14],
  [allBut('hangul'), ['hangul'], 0.42],
  [['space'], ALPHABETS, 0.32],
];

/** A short Latin word is one token. Letters past this many add to it. */
const SHORT_WORD = 8;
const LONG_WORD_HUNDREDTHS = 17;

const KIND_COUNT = ALL.length;
const IS_LATIN = Uint8Array.from(ALL, (kind) => Number(LATIN.includes(kind)));
const KIND_OF_UNIT = tabulateKinds();
/** By the kinds of a unit and of the one before it. Whole numbers add up exactly. */
const HUNDREDTHS = Uint16Array.from(ALL.flatMap((before) => ALL.map((kind) => Math.round(100 * weigh(before, kind)))));

function tabulateKinds(): Uint8Array {
  const units = new Uint16Array(0x10000);
  for (let unit = 0; unit < units.length; unit++) units[unit] = unit;
  const everyUnit = Buffer.from(units.buffer).toString('utf16le');
  const table = new Uint8Array(units.length);
  for (const kind of ALL.toReversed()) {
    for (const { index, 0: run } of everyUnit.matchAll(KINDS[kind][0]))
      table.fill(ALL.indexOf(kind), index, index + run.length);
  }
  return table;
}

function weigh(before: Kind, kind: Kind): number {
  const joins = JOINS.filter(([first, second]) => first.includes(before) && second.includes(kind));
  return joins.reduce((sum, [, , tokens]) => sum + tokens, KINDS[kind][1]);
}

/** An estimate in one pass, which never falls as text is appended. Usage that the server reports corrects it. */
export function countText(text: string): number {
  let hundredths = 0;
  let letters = 0;
  let before = ALL.indexOf('space');
  for (let index = 0; index < text.length; index++) {
    const kind = KIND_OF_UNIT[text.charCodeAt(index)] ?? 0;
    hundredths += HUNDREDTHS[before * KIND_COUNT + kind] ?? 0;
    letters = (letters + 1) * (IS_LATIN[kind] ?? 0);
    hundredths += Number(letters > SHORT_WORD) * LONG_WORD_HUNDREDTHS;
    before = kind;
  }
  return Math.ceil(hundredths / 100);
}

/** Base64 of the plain text, plus an envelope of about 650 bytes. */
function countEncrypted(content: string): number {
  return Math.ceil(Math.max(0, (content.length * 3) / 4 - 650) / 4);
}

export function countImages(item: Item): number {
  if (item.type !== 'message') return 0;
  return item.content.filter((part) => part.type === 'input_image' || (part.type === 'attachment' && isImage(part)))
    .length;
}

/** Zero means that the item has nothing to send. */
export function countItem(item: Item): number {
  if (item.type === 'compaction' || item.type === 'reasoning') {
    return item.encrypted_content ? ITEM_OVERHEAD + countEncrypted(item.encrypted_content) : 0;
  }
  if (item.type === 'web_search_call' && !item.action) return 0;
  if (item.type === 'foreign') return item.author && item.text ? countItem(asPlainMessage(item)) : 0;
  const tokens = countText(fullTextOf(item)) + countImages(item) * IMAGE_TOKENS;
  return item.type === 'message' && tokens === 0 ? 0 : ITEM_OVERHEAD + tokens;
}

export function countItems(items: readonly Item[]): number {
  return items.reduce((sum, item) => sum + countItem(item), 0);
}

export function sumTokens(parts: readonly { tokens: number }[]): number {
  return parts.reduce((sum, part) => sum + part.tokens, 0);
}

/** About its size in a request, where images are base64. */
export function countBytes(item: Item, json = JSON.stringify(item)): number {
  const images = attachmentsOf(item).reduce((sum, part) => sum + (isImage(part) ? (part.scaled ?? part).size : 0), 0);
  return Buffer.byteLength(json) + Math.ceil(images * (4 / 3));
}
