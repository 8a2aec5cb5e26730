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

/** Laying formulas out takes several times as long as building them. */
const TASK_MS = 6;
const LIMITS = { trust: false, strict: 'ignore', maxExpand: 1000, maxSize: 20 } as const;
/** KaTeX counts expansions but not their size, nor columns. With these a short formula could stall the page. */
const UNBOUNDED = /\\(?:[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand)(?![a-z])|at\*?\}\s*\{(?!\d\d?\})/;

const waiting: Formula[] = [];

/** The first few are typeset before the next paint, and the rest a few to a frame. */
export function typeset(formula: Formula): void {
  if (waiting.push(formula) === 1) queueMicrotask(work);
}

function work(): void {
  const deadline = performance.now() + TASK_MS;
  while (waiting.length > 0 && performance.now() < deadline) draw(waiting.shift()!);
  if (waiting.length > 0) requestAnimationFrame(work);
}

function draw({ element, tex, isDisplay }: Formula): void {
  if (!element.isConnected || UNBOUNDED.test(tex)) return;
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
