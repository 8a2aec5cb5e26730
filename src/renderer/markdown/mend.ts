/** While text streams, its unfinished syntax is closed or held back, so that marks never flash on screen. */

/** Longer lines are left as they are, which bounds the patterns below. */
const MAX_LINE_LENGTH = 5000;

const BARE_MARKER = /^(?:[-*+=_#`~|:>\s]*|[>\s]*\d+[.)]?\s*|\s*[-*+] \[[ x]?\]?\s*|\s*(?:```|~~~)[\w+#-]*)$/;
const HALF_LINK = /!?\[([^[\]]*)\]\([^)]*$|(?<![\w\]\\])!?\[([^[\]]*)\]?$/;
const MARKS = /\\.|`+|\*{1,3}|_{1,3}|~~/g;

/** Holds back a last line that is so far only the start of a list item, rule, heading or fence. */
export function withoutBareMarker(source: string): string {
  const [before, line] = splitLastLine(source);
  return line.length < MAX_LINE_LENGTH && BARE_MARKER.test(line) ? before : source;
}

export function mendInline(source: string): string {
  const [before, line] = splitLastLine(source);
  if (line.length > MAX_LINE_LENGTH) return source;

  // A table's header reads as a paragraph until the line under it is whole.
  const [beforeRow, row] = line ? [before, line] : splitLastLine(before.slice(0, -1));
  if (row.startsWith('|') && !splitLastLine(beforeRow.slice(0, -1))[1].includes('|')) return beforeRow;

  const isInCode = openMarks(line).at(-1)?.startsWith('`');
  const text = (isInCode ? line : line.replace(HALF_LINK, '$1$2')).replace(/[*_~`\s]+$/, '');
  const closers = openMarks(text).reverse().join('');
  return before + text + closers;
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
