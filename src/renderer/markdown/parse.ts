import { Lexer, type Links, type MarkedToken, type Token } from 'marked';
import { mendInline, withoutBareMarker } from './mend.ts';
import { MATHS, MathsTokenizer } from './tex.ts';

/** One call reads about this much, so that a huge text is read over many short tasks. */
const SLICE_LENGTH = 64_000;
const FENCED = /^ {0,3}(`{3,}|~{3,})[^]*?(?:\n {0,3}\1[`~]* *\n|$)/;

/** A text's top-level blocks, with what lets a longer version of that text be parsed from where this one stopped. */
export interface Parsed {
  blocks: MarkedToken[];
  /** The link definitions. It stays the same object until they change. */
  links: Links;
  /** The text that is left for another call. */
  rest: string;
  /** The blocks that no further text can change, with their source and their definitions. */
  settled: { blocks: MarkedToken[]; source: string; links: Links };
}

export const NO_LINKS: Links = {};
export const NOTHING_PARSED: Parsed = {
  blocks: [],
  links: NO_LINKS,
  rest: '',
  settled: { blocks: [], source: '', links: NO_LINKS },
};

/** The text inside a block is lexed only when it is shown. So a late link definition makes nothing parse again. */
const inlineSources = new WeakMap<Token[], string>();

export function parse(text: string, isStreaming: boolean, previous = NOTHING_PARSED): Parsed {
  const source = text.replace(/\r\n?/g, '\n');
  let { settled } =
    source.slice(0, previous.settled.source.length) === previous.settled.source ? previous : NOTHING_PARSED;
  let tail = source.slice(settled.source.length);
  const reach = SLICE_LENGTH + (tail.length > SLICE_LENGTH ? (FENCED.exec(tail)?.[0].length ?? 0) : 0);
  const isCut = tail.length > reach;
  const slice = tail.slice(0, reach);
  let { tokens, links } = lex(slice);

  const open = findOpenBlock(slice, tokens) ?? (isCut ? forceCut(slice, tokens) : null);
  if (open) {
    // Definitions in the open block may yet change.
    const defined = Object.keys(links).length > 0 ? lex(slice.slice(0, open.offset)).links : NO_LINKS;
    settled = {
      blocks: settled.blocks.concat(tokens.slice(0, open.index).filter(isVisible)),
      source: source.slice(0, settled.source.length + open.offset),
      links: { ...defined, ...settled.links },
    };
    tail = tail.slice(open.offset);
    tokens = tokens.slice(open.index);
  }

  if (isCut) [tokens, links] = [[], NO_LINKS];
  else if (isStreaming) {
    const whole = withoutBareMarker(tail);
    const mended = endsInCode(tokens) ? whole : mendInline(whole);
    if (mended !== tail) ({ tokens, links } = lex(mended));
  }
  links = { ...links, ...settled.links };
  return {
    blocks: settled.blocks.concat(tokens.filter(isVisible)),
    links: JSON.stringify(links) === JSON.stringify(previous.links) ? previous.links : links,
    rest: isCut ? tail : '',
    settled,
  };
}

/** A token's children, with those that `parse` left for later. */
export function childrenOf(tokens: Token[], links: Links): Token[] {
  const source = inlineSources.get(tokens);
  if (source === undefined) return tokens;
  const lexer = createLexer();
  Object.assign(lexer.tokens.links, links);
  try {
    return lexer.inlineTokens(source, [...tokens]);
  } catch {
    return [unlexed(source, false)];
  }
}

function createLexer(): Lexer {
  return new Lexer({ gfm: true, extensions: MATHS, tokenizer: new MathsTokenizer() });
}

function lex(source: string): { tokens: MarkedToken[]; links: Links } {
  try {
    const lexer = createLexer();
    lexer.blockTokens(source, lexer.tokens);
    for (const { tokens, src } of lexer.inlineQueue) inlineSources.set(tokens, src);
    return { tokens: lexer.tokens as MarkedToken[], links: lexer.tokens.links };
  } catch {
    return { tokens: [unlexed(source, true)], links: NO_LINKS };
  }
}

/** Thousands of nested marks overflow the lexer's stack. Like HTML, such a text is shown as it was written. */
function unlexed(source: string, block: boolean): MarkedToken {
  return { type: 'html', raw: source, text: source, block, pre: false };
}

/** With no blank line to cut at, it cuts before the last block, or failing that in the middle of it. */
function forceCut(slice: string, tokens: MarkedToken[]): { index: number; offset: number } {
  const { raw } = tokens.at(-1)!;
  if (raw.length < slice.length && slice.endsWith(raw))
    return { index: tokens.length - 1, offset: slice.length - raw.length };
  return { index: tokens.length, offset: slice.length };
}

/**
 * The last block that follows a blank line and has a whole first line. Until that line ends, the block may yet
 * join the one before it, as "2" does on becoming "2.".
 */
function findOpenBlock(source: string, tokens: MarkedToken[]): { index: number; offset: number } | null {
  let offset = source.length;
  for (let index = tokens.length - 1; index > 0; index--) {
    const { raw, type } = tokens[index]!;
    offset -= raw.length;
    // The lexer rewrites the source of some nested blocks, and then their place is unknown.
    if (!source.startsWith(raw, offset)) return null;
    if (type !== 'space' && source.endsWith('\n\n', offset) && source.includes('\n', offset)) return { index, offset };
  }
  return null;
}

function isVisible({ type }: MarkedToken): boolean {
  return type !== 'space' && type !== 'def';
}

function endsInCode(tokens: MarkedToken[]): boolean {
  const last = tokens.findLast(isVisible);
  if (last?.type === 'list') return endsInCode(last.items.at(-1)!.tokens as MarkedToken[]);
  if (last?.type === 'blockquote') return endsInCode(last.tokens as MarkedToken[]);
  return last?.type === 'code' || last?.type === 'html';
}
