import katex, { type KatexOptions } from 'katex';
import 'katex/dist/katex.css';
import './typeset.css';

interface Formula {
  element: HTMLElement;
  tex: string;
  isDisplay: boolean;
}

/** What KaTeX builds before it makes elements. */
interface Tree {
  attributes?: Record<string, string>;
  children?: Tree[];
  toNode(): Node;
}

const { __renderToDomTree: buildTree } = katex as unknown as {
  __renderToDomTree: (tex: string, options: KatexOptions) => Tree;
};

/** Laying formulas out takes several times as long as building them, and goes by how many elements they have. */
const FRAME_ELEMENTS = 500;
/** Nearly every formula needs some of these, and each font that comes late has them all laid out again. */
const FONTS = ['KaTeX_Main', 'KaTeX_Math', 'KaTeX_Size1', 'KaTeX_Size2'];
const LIMITS = { trust: false, strict: 'ignore', maxExpand: 1000, maxSize: 20 } as const;
/** KaTeX counts expansions but not their size, nor columns. With these a short formula could stall the page. */
const UNBOUNDED = /\\(?:[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand)(?![a-z])|at\*?\}\s*\{(?!\d\d?\})/;

let waiting: Formula[] = [];
let isSorted = true;

/** Those nearest the screen are typeset before the next paint, and the rest a few to a frame. */
export function typeset(formula: Formula): void {
  isSorted = false;
  if (waiting.push(formula) === 1) queueMicrotask(work);
}

export async function loadFonts(): Promise<void> {
  await Promise.allSettled(FONTS.map((family) => document.fonts.load(`1em ${family}`)));
}

function work(): void {
  if (!isSorted && waiting.length > 1) waiting = nearestFirst(waiting);
  isSorted = true;
  const drawn: Formula[] = [];
  for (let size = 0; waiting.length > 0 && size < FRAME_ELEMENTS;) {
    const formula = waiting.shift()!;
    if (!formula.element.isConnected) continue;
    draw(formula);
    drawn.push(formula);
    size += Math.max(formula.element.getElementsByTagName('*').length, formula.tex.length);
  }
  skipOffScreen(drawn);
  if (waiting.length > 0) requestAnimationFrame(work);
}

/** Every formula is painted again when text above it moves. Once its height is known, one off screen need not be. */
function skipOffScreen(formulas: Formula[]): void {
  const sized = formulas.flatMap(({ element, isDisplay }) => {
    const content = isDisplay && isLaidOut(element) && element.firstElementChild;
    // A scrollbar adds to the height only while it is drawn.
    return content && element.scrollWidth <= element.clientWidth
      ? { element, height: getComputedStyle(content).height }
      : [];
  });
  for (const { element, height } of sized)
    Object.assign(element.style, { contentVisibility: 'auto', containIntrinsicHeight: `auto ${height}` });
}

function nearestFirst(formulas: Formula[]): Formula[] {
  return formulas
    .map((formula) => ({ formula, distance: distanceOf(formula.element) }))
    .toSorted((a, b) => a.distance - b.distance)
    .map(({ formula }) => formula);
}

function distanceOf(element: HTMLElement): number {
  return isLaidOut(element) ? Math.abs(element.getBoundingClientRect().top - innerHeight / 2) : Number.MAX_VALUE;
}

/** Measuring what the browser has skipped would make it do the work after all. */
function isLaidOut(element: HTMLElement): boolean {
  return element.checkVisibility({ contentVisibilityAuto: true });
}

function draw({ element, tex, isDisplay }: Formula): void {
  if (UNBOUNDED.test(tex)) return;
  try {
    const tree = buildTree(tex, { ...LIMITS, displayMode: isDisplay });
    setStylesAside(tree);
    element.replaceChildren(tree.toNode());
  } catch (error) {
    element.title = error instanceof katex.ParseError ? error.rawMessage : 'This formula cannot be typeset.';
    return;
  }
  for (const styled of element.querySelectorAll<SVGElement>('[data-style]'))
    styled.style.cssText = styled.dataset.style!;
  element.dataset.isTypeset = '';
}

/** KaTeX styles a few things, such as the arrow of `\vec`, by attribute. The page's policy allows only the CSSOM. */
function setStylesAside({ attributes, children }: Tree): void {
  if (attributes?.style) attributes['data-style'] = attributes.style;
  delete attributes?.style;
  children?.forEach(setStylesAside);
}
