import { type Term, findBestMatch, findMatches } from '../../shared/query.ts';
import type { Snippet } from '../../shared/search.ts';

/** In characters. The lead is short enough for the match to show on the first line, even in a wide script. */
const LEAD = 36;
const TAIL = 200;
/** Emphasis, code fences and heading marks are noise in a line of plain text. */
const MARKUP = /\*\*+|`+|^#{1,6} /gm;

/** The stretch of a text around its best match, on one line. */
export function snippetOf(text: string, terms: readonly Term[]): Snippet {
  const { start, end } = findBestMatch(text, terms) ?? { start: 0, end: 0 };
  let before = text.slice(Math.max(0, start - LEAD), start);
  let after = text.slice(end, end + TAIL);
  // A cut falls between words where there are spaces, and never inside a character.
  if (start > LEAD) before = `…${before.replace(/^\S*\s+|^[\p{Cs}\p{M}]+/u, '')}`;
  if (end + TAIL < text.length) after = `${after.replace(/\s+\S{0,20}$|\p{Cs}$/u, '')}…`;
  const stretch = before + text.slice(start, end) + after;
  return markMatches(stretch.replace(MARKUP, '').replace(/\s+/g, ' ').trim(), terms);
}

export function markMatches(text: string, terms: readonly Term[]): Snippet {
  const cuts = [0];
  for (const { start, end } of [...findMatches(text, terms)].sort((a, b) => a.start - b.start)) {
    if (cuts.length > 1 && start <= cuts.at(-1)!) cuts.push(Math.max(cuts.pop()!, end));
    else cuts.push(start, end);
  }
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
}
