/** Scripts without spaces between words, and emoji. Each character counts as a word, so a run of them is a phrase. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Bopo}\p{sc=Yi}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}\p{sc=Tibt}\p{sc=Lana}\p{sc=Tale}\p{sc=Talu}\p{sc=Java}\p{sc=Bali}\p{ExtPict}`;
const UNSPACED_RUN = new RegExp(String.raw`[[${UNSPACED}]--[\u0300-\u036f]]+`, 'gv');
const NON_ASCII = /[\u0080-\uffff]+/g;
const SYMBOL = /(\p{ExtPict})|[\p{P}\p{S}\p{Z}\p{Cs}\u200b]/gu;
/** Accents, and the vowel marks that Arabic and Hebrew may leave out. Indic vowel signs are spelling, as is й. */
const OPTIONAL_MARK =
  /(?!(?<=и)\u0306)(?=\p{M})[\u02ff-\u08ff\u1aae-\u1aff\u1dbf-\u1dff\u20cf-\u20ff\ufe1f-\ufe2f]|[\p{DI}\u0640]/gu;
/** Letters that Unicode does not decompose. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  ς: 'σ',
  ı: 'i',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  æ: 'ae',
  œ: 'oe',
  ٱ: 'ا',
  ی: 'ي',
  ى: 'ي',
  ک: 'ك',
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');
/** A few emoji, such as ↔, are also mathematical signs or punctuation, which the index leaves out. */
const WORD = /[\p{L}\p{N}\p{M}]+|(?![\p{Sm}\p{P}])\p{ExtPict}/gu;
/** A stretch of original text that normalises to whole words: an unspaced character with its marks, or a word. */
const PIECE = new RegExp(
  String.raw`[${UNSPACED}][\p{M}\u1160-\u11ff\uff9e\uff9f]*|(?:(?![${UNSPACED}\u200b])[\p{L}\p{N}\p{M}\p{DI}]\p{M}*)+`,
  'gu',
);

/**
 * Text as the index takes it: without case, accents or width, and with unspaced characters set apart. Queries go
 * through it too. The index keeps no copy of the text, so a change here needs a migration that rebuilds it.
 */
export function normalise(text: string): string {
  return text.replace(NON_ASCII, normaliseRun).toLowerCase();
}

function normaliseRun(run: string): string {
  return run
    .replace(SYMBOL, ' $1 ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARK, '')
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter]!)
    .normalize('NFC')
    .replace(UNSPACED_RUN, (unspaced) => ` ${Array.from(unspaced).join(' ')} `);
}

/** The words that the index holds for a text. None contains a quote or any other query syntax. */
export function wordsOf(text: string): string[] {
  return normalise(text).match(WORD) ?? [];
}

/** The same words, each with its place in the original text. */
export function* locateWords(text: string): Generator<{ word: string; start: number; end: number }> {
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    for (const word of wordsOf(piece)) yield { word, start: index, end: index + piece.length };
  }
}
