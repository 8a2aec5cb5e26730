import { type MarkedOptions, type Token, Tokenizer, type Tokens } from 'marked';

export interface MathsToken {
  type: 'maths';
  raw: string;
  tex: string;
  isDisplay: boolean;
}

// No formula crosses a blank line or a backtick, so a stray mark cannot swallow paragraphs or code.
const BODY = /(?:[^`\n\\]|\\[^`]|\n(?![ \t]*\n)){1,5000}?/.source;
const DISPLAY = String.raw`\$\$(?!\$)${BODY}(?<!\s\$)\$\$(?!\$)|\\\[${BODY}\\\]`;
/** It hugs its content and stands apart from words and digits, which "$5 and $10" and "$PATH:$HOME" do not. */
const DOLLARS = /(?<![\w$])\$(?![\s$])(?:[^$`\n\\]|\\.){1,500}(?<![\s(])\$(?![\w$])/.source;
export const FORMULA = String.raw`${DISPLAY}|\\\(${BODY}\\\)|${DOLLARS}`;

const INLINE = new RegExp(`^(?:${FORMULA})`);
const BLOCK = new RegExp(`^ {0,3}(?:${DISPLAY})`);
/** An amount and then words, as in "$5 here, 10$ there". */
const PRICE = /^\$[\d.,]+[^\\^_={]*\s\p{L}{2}[^\\^_={]*$|^\$[\d.,]+[,;]\s+[\d.,]+\$$/u;
/** Markdown's own way to write plain brackets, as in "\[1\]". */
const BRACKETS = /^\\\[(?!\s)[^\\^_={+<>]*\\\]$/;

function toToken(raw: string): MathsToken {
  const source = raw.trim();
  const width = /^\$[^$]/.test(source) ? 1 : 2;
  return { type: 'maths', raw, tex: source.slice(width, -width).trim(), isDisplay: /^(?:\$\$|\\\[)/.test(source) };
}

/** A formula on lines of its own is read before its lines can pass for lists or headings. */
function readBlock(source: string): MathsToken | undefined {
  const raw = BLOCK.exec(source)?.[0];
  return raw && /^[ \t]*(?:\n|$)/.test(source.slice(raw.length)) ? toToken(raw) : undefined;
}

function findBlock(source: string): number | undefined {
  const next = /\n\n|\n(?= {0,3}(?:\$\$|\\\[))/.exec(source);
  return next?.[0] === '\n' && readBlock(source.slice(next.index + 1)) ? next.index + 1 : undefined;
}

function readInline(source: string, before: Token[]): MathsToken | undefined {
  const raw = INLINE.exec(source)?.[0];
  if (!raw || PRICE.test(raw) || BRACKETS.test(raw)) return undefined;
  const token = toToken(raw);
  const isGlued = raw.startsWith('$') && /[a-z\d$]/i.test(before.at(-1)?.raw.at(-1) ?? '');
  return isGlued && !token.isDisplay ? undefined : token;
}

/** An "=" on a line of its own in a formula underlines no heading. */
export class MathsTokenizer extends Tokenizer {
  override lheading(source: string): Tokens.Heading | undefined {
    // The rule's own pattern takes 7 ms to compile, and few texts have an underline before their first blank line.
    if (!/\n\n|\n {0,3}([=-]+)[ \t]*$/m.exec(source)?.[1]) return undefined;
    const heading = super.lheading(source);
    return heading && (findBlock(source) ?? Infinity) >= heading.raw.length ? heading : undefined;
  }
}

export const MATHS: MarkedOptions['extensions'] = {
  renderers: {},
  childTokens: {},
  block: [readBlock],
  startBlock: [findBlock],
  inline: [readInline],
  startInline: [(source) => source.indexOf('$')],
};
