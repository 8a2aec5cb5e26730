import { Lexer, type MarkedToken } from 'marked';
import { mendInline, withoutBareMarker } from './mend.ts';

/** A text's top-level blocks, with what lets a longer version of that text be parsed from where this one stopped. */
export interface Parsed {
  blocks: MarkedToken[];
  /** The blocks that no further text can change, and their source. */
  settled: MarkedToken[];
  settledSource: string;
}

export const NOTHING_PARSED: Parsed = { blocks: [], settled: [], settledSource: '' };

export function parse(text: string, isStreaming: boolean, previous = NOTHING_PARSED): Parsed {
  const source = text.replace(/\r\n?/g, '\n');
  let { settled, settledSource } = source.startsWith(previous.settledSource) ? previous : NOTHING_PARSED;
  let tail = source.slice(settledSource.length);
  let { tokens, hasDefinitions } = lex(tail);

  // A link definition reaches back to every block before it, so a text that has one never settles.
  if (hasDefinitions && settledSource) return parse(text, isStreaming);
  const open = hasDefinitions ? null : findOpenBlock(tail, tokens);
  if (open) {
    settled = [...settled, ...tokens.slice(0, open.index).filter(isVisible)];
    settledSource = source.slice(0, settledSource.length + open.offset);
    tail = tail.slice(open.offset);
    tokens = tokens.slice(open.index);
  }

  if (isStreaming) {
    const whole = withoutBareMarker(tail);
    const mended = endsInCode(tokens) ? whole : mendInline(whole);
    if (mended !== tail) ({ tokens } = lex(mended));
  }
  return { blocks: [...settled, ...tokens.filter(isVisible)], settled, settledSource };
}

function lex(source: string): { tokens: MarkedToken[]; hasDefinitions: boolean } {
  try {
    const tokens = new Lexer({ gfm: true }).lex(source);
    return { tokens: tokens as MarkedToken[], hasDefinitions: Object.keys(tokens.links).length > 0 };
  } catch {
    // Thousands of nested marks overflow the lexer's stack. Like HTML, such a text is shown as it was written.
    return { tokens: [{ type: 'html', raw: source, text: source, block: true, pre: false }], hasDefinitions: false };
  }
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
