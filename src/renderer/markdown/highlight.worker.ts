import { type GrammarState, type ThemedToken, createCssVariablesTheme, createHighlighterCoreSync } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { findGrammar } from './grammars.ts';
import type { HighlightRequest, Piece, Run } from './highlight.ts';

/** Longer lines, as in minified code, stay plain. */
const MAX_LINE_LENGTH = 1000;
const PIECE_LINES = 40;

const theme = createCssVariablesTheme({ name: 'pleat', variablePrefix: '--code-' });
const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

/** Where the last request ended, which is where the next one starts while a block streams. */
let last: { code: string; language: string; state: GrammarState | undefined } | undefined;
let queue = Promise.resolve();

addEventListener('message', ({ data: request }: MessageEvent<HighlightRequest>) => {
  queue = queue.then(async () => {
    const pieces = await colour(request).catch(() => null);
    postMessage(pieces ?? [{ lines: 0, runs: [[request.code.slice(request.offset), '']] }]);
  });
});

async function colour({ code, language, offset }: HighlightRequest): Promise<Piece[] | null> {
  const grammar = findGrammar(language);
  if (!grammar) return null;
  if (!shiki.getLoadedLanguages().includes(grammar.name)) await shiki.loadLanguage(grammar.load());

  const resumed = last?.language === language && last.code === code.slice(0, offset) ? last : undefined;
  const start = resumed ? offset : 0;
  const { tokens, grammarState } = shiki.codeToTokens(code.slice(start).replace(/\n$/, ''), {
    lang: grammar.name,
    theme: 'pleat',
    grammarState: resumed?.state,
    tokenizeMaxLineLength: MAX_LINE_LENGTH,
    // The first line also pays for compiling the grammar, and a limit would leave it half coloured.
    tokenizeTimeLimit: 0,
  });
  last = { code, language, state: grammarState };

  const lines = tokens.slice(code.slice(start, offset).split('\n').length - 1);
  return Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, index) => {
    const end = (index + 1) * PIECE_LINES;
    return toPiece(lines.slice(end - PIECE_LINES, end), end < lines.length || code.endsWith('\n'));
  });
}

function toPiece(lines: ThemedToken[][], endsLine: boolean): Piece {
  const runs: Run[] = [];
  const add = (text: string, color: string): void => {
    const previous = runs.at(-1);
    if (previous && (previous[1] === color || !text.trim())) previous[0] += text;
    else runs.push([text, color]);
  };
  for (const [index, line] of lines.entries()) {
    if (index > 0) add('\n', '');
    for (const { content, color = '' } of line) add(content, /foreground|punctuation/.test(color) ? '' : color);
  }
  if (endsLine) add('\n', '');
  return { lines: lines.length, runs };
}
