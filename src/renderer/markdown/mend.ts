/** While text streams, its unfinished syntax is closed or held back, so that marks never flash on screen. */

import { FORMULA } from './tex.ts';

/** Longer lines are left as they are, which bounds the patterns below. */
const MAX_LINE_LENGTH = 5000;

const BARE_MARKER = /^(?:[-*+=_#`~|:>\s]*|[>\s]*\d+[.)]?\s*|\s*[-*+] \[[ x]?\]?\s*|\s*(?:```|~~~)[\w+#-]*)$/;
const HALF_LINK = /!?\[([^[\]]*)\]\([^)]*$|(?<![\w\]\\])!?\[([^[\]]*)\]?$/;
const HALF_DEFINITION = /^ {0,3}\[[^\]]+\]:\s*(?:\S*|\S+\s+["'(].*)$/;
const MARKS = /\\.|`+|\*{1,3}|_{1,3}|~~/g;
const CODE_SPAN = /(?<ticks>`+)[^]*?(?:\k<ticks>|$)/.source;
const HALF_FORMULA = /\$\$(?![$,.)])|\\[[(]|\\$|(?<![\w$])\$(?:(?![\d\s])[^$\n]{0,80}|\d[^$\s]*[\\^_{][^$\n]{0,80})?$/
  .source;
const FORMULAS = new RegExp(String.raw`${CODE_SPAN}|(?<whole>${FORMULA})|(?<half>${HALF_FORMULA})|\\.`, 'g');

/** Holds back a last line that is so far only the start of a list item, rule, heading or fence. */
export function withoutBareMarker(source: string): string {
  const [before, line] = splitLastLine(source);
  return line.length < MAX_LINE_LENGTH && (BARE_MARKER.test(line) || HALF_DEFINITION.test(line)) ? before : source;
}

export function mendInline(unmended: string): string {
  const [source, masked] = setFormulasAside(unmended);
  const [before, line] = splitLastLine(source);
  if (line.length > MAX_LINE_LENGTH) return source;

  // A table's header reads as a paragraph until the line under it is whole.
  const [beforeRow, row] = line ? [before, line] : splitLastLine(before.slice(0, -1));
  if (row.startsWith('|') && !splitLastLine(beforeRow.slice(0, -1))[1].includes('|')) return beforeRow;

  const plain = masked.slice(before.length);
  const link = openMarks(plain).at(-1)?.startsWith('`') ? null : HALF_LINK.exec(plain);
  const trim = (whole: string): string => {
    const label = link ? whole.indexOf('[', link.index) + 1 : 0;
    const kept = link ? whole.slice(0, link.index) + whole.slice(label, label + (link[1] ?? link[2]!).length) : whole;
    return kept.replace(/[*_~`\s]+$/, '');
  };
  return before + trim(line) + openMarks(trim(plain)).reverse().join('');
}

/** Holds back an unfinished formula. The second text has the whole ones blanked, since their marks are not Markdown's. */
function setFormulasAside(source: string): [source: string, masked: string] {
  const start = source.lastIndexOf('\n\n') + 1;
  if (source.length - start > MAX_LINE_LENGTH) return [source, source];
  let end = source.length;
  const blank = (match: string, _ticks: unknown, whole: unknown, half: unknown, index: number): string => {
    if (half) end = Math.min(end, start + index);
    return whole ? 'x'.repeat(match.length) : match;
  };
  const masked = source.slice(0, start) + source.slice(start).replace(FORMULAS, blank);
  return [source.slice(0, end), masked.slice(0, end)];
}

function openMarks(line: string): string[] {
  const open: string[] = [];
  for (const { 0: mark, index } of line.matchAll(MARKS)) {
    const innermost = open.at(-1);
    const before = line[index - 1] ?? ' ';
    const after = line[index + mark.length] ?? ' ';
    if (innermost?.startsWith('`')) {
      if (mark === innermost) open.pop();
    } else if (mark.startsWith('`')) open.push(mark);
    else if (mark === innermost && /\S/.test(before)) open.pop();
    else if (!mark.startsWith('\\') && /\S/.test(after) && !/[\w*]/.test(before)) open.push(mark);
  }
  return open;
}

function splitLastLine(source: string): [before: string, line: string] {
  const start = source.lastIndexOf('\n') + 1;
  return [source.slice(0, start), source.slice(start)];
}
