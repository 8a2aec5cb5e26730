import { type Match, type Term, findBestMatch, findMatches, parseQuery } from '../../shared/query.ts';
import './highlight.css';

const HIGHLIGHT = 'revealed';
/** Only this much text on either side of the best match is marked. */
const REACH = 10_000;
const INLINE = 'a, code, del, em, span, strong';
const READER_MOVES = ['wheel', 'pointerdown', 'keydown'];

/** Marks a row and the query's words in it, and brings the best match into view. Returns the function that ends it. */
export function highlightRow(row: HTMLElement, scroller: HTMLElement, query: string): () => void {
  const terms = parseQuery(query);
  const listening = new AbortController();
  let isHeld = true;
  const mark = (): void => {
    const ranges = findRanges(row, terms);
    CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    if (isHeld) bringIntoView(row, ranges[0], scroller);
  };
  // Code is coloured and long replies are built after the first paint, which replaces their text nodes.
  const changes = new MutationObserver(mark);
  changes.observe(row, { childList: true, subtree: true });
  // The browser holds the top of the view still, so maths that arrives between there and the row would push it down.
  const resizes = new ResizeObserver(() => isHeld && mark());
  resizes.observe(row.parentElement!);
  for (const type of READER_MOVES) {
    addEventListener(type, () => (isHeld = false), { signal: listening.signal, passive: true });
  }
  row.dataset.isRevealed = '';
  mark();
  return () => {
    listening.abort();
    changes.disconnect();
    resizes.disconnect();
    delete row.dataset.isRevealed;
    CSS.highlights.delete(HIGHLIGHT);
  };
}

/** The best match comes first. */
function findRanges(row: HTMLElement, terms: Term[]): Range[] {
  const nodes: { node: Text; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_ALL, (node) =>
    node instanceof Element && node.matches('.entry-foot, button, .katex-mathml')
      ? NodeFilter.FILTER_REJECT
      : NodeFilter.FILTER_ACCEPT,
  );
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) {
      nodes.push({ node, start: text.length });
      text += node.data;
    } else if (node instanceof Element && !node.matches(INLINE)) text += '\n';
  }
  const toRange = ({ start, end }: Match, offset: number): Range => {
    const first = nodes.findLast((piece) => piece.start <= offset + start)!;
    const last = nodes.findLast((piece) => piece.start < offset + end)!;
    const range = new Range();
    range.setStart(first.node, offset + start - first.start);
    range.setEnd(last.node, offset + end - last.start);
    return range;
  };
  const best = findBestMatch(text, terms);
  if (!best) return [];
  const from = Math.max(0, best.start - REACH);
  const near = [...findMatches(text.slice(from, best.end + REACH), terms)];
  return [toRange(best, 0), ...near.map((match) => toRange(match, from))];
}

function bringIntoView(row: HTMLElement, match: Range | undefined, scroller: HTMLElement): void {
  const view = scroller.getBoundingClientRect();
  scroller.scrollTop += row.getBoundingClientRect().top - view.top - view.height / 5;
  // Code, tables and imported steps scroll on their own, inside the transcript.
  for (let box = match?.startContainer.parentElement; match && box; box = box.parentElement) {
    const outer = box.getBoundingClientRect();
    const inner = match.getBoundingClientRect();
    if (inner.bottom > outer.top + outer.height * 0.8) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
    if (box === scroller) break;
  }
}
