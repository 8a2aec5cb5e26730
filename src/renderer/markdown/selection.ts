import Turndown from 'turndown';

/** Text that is shown as it was written, and so is copied that way. */
const VERBATIM = '.entry-bubble, .markdown-source, .markdown-unbuilt, .foreign-text';
const CONTROLS = '.entry-foot, .code-block-head, .transcript-day, button:not([data-markdown]), svg';
/** Without these around them, selected items and cells would lose their shape. */
const CONTAINERS = 'ul, ol, table, thead, tbody, tr';
const RULES: Record<string, string> = { left: ':--', center: ':-:', right: '--:' };

const turndown = new Turndown({
  headingStyle: 'atx',
  codeBlockStyle: 'fenced',
  bulletListMarker: '-',
  emDelimiter: '*',
  hr: '---',
})
  .addRule('struck', { filter: 'del', replacement: (content) => `~~${content}~~` })
  .addRule('task', { filter: 'input', replacement: (_, box) => (box.hasAttribute('checked') ? '[x] ' : '[ ] ') })
  .addRule('link', {
    filter: 'a',
    replacement(content, link) {
      const href = link.getAttribute('href') ?? '#';
      if (href.startsWith('#')) return content;
      return link.textContent === href ? href : `[${content}](${href.replace(/[()]/g, '\\$&')})`;
    },
  })
  .addRule('item', {
    filter: 'li',
    replacement(content, item) {
      const list = item.parentElement;
      const marker = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(item)}. ` : '- ';
      return `${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
    },
  })
  .addRule('table', { filter: 'table', replacement: (_, table) => `\n\n${writeTable(table as HTMLTableElement)}\n\n` })
  .addRule('source', {
    filter: (node) => node.dataset.markdown !== undefined,
    replacement: (_, node) =>
      node.matches('div, .maths-display') ? `\n\n${node.dataset.markdown}\n\n` : node.dataset.markdown!,
  });

function writeTable({ rows }: HTMLTableElement): string {
  const write = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const lines = [...rows].map(({ cells }) =>
    write([...cells].map((cell) => turndown.turndown(cell).replaceAll('|', '\\|'))),
  );
  const rule = write([...(rows[0]?.cells ?? [])].map(({ dataset }) => RULES[dataset.align ?? ''] ?? '---'));
  return lines.toSpliced(1, 0, rule).join('\n');
}

function elementOf(node: Node): Element {
  return node instanceof Element ? node : node.parentElement!;
}

/** Null where the browser's own copy is right: within code, or within one run of plain text. */
export function readSelection(selected: Range): { markdown: string; html: string } | null {
  const range = selected.cloneRange();
  // Half a formula has no TeX.
  const first = elementOf(range.startContainer).closest('.maths[data-is-typeset]');
  const last = elementOf(range.endContainer).closest('.maths[data-is-typeset]');
  if (first) range.setStartBefore(first);
  if (last) range.setEndAfter(last);
  const common = range.commonAncestorContainer;
  if (common instanceof Text || elementOf(common).closest(`.code-block, ${VERBATIM}`)) return null;

  let content: Node = range.cloneContents();
  for (let parent = elementOf(common); parent.matches(CONTAINERS); parent = parent.parentElement!) {
    const wrapper = parent.cloneNode();
    if (wrapper instanceof HTMLOListElement)
      wrapper.start += [...parent.children].findIndex((item) => range.intersectsNode(item));
    wrapper.appendChild(content);
    content = wrapper;
  }
  const root = document.createElement('div');
  root.append(content);
  tidy(root);
  // A triple click selects one paragraph and the empty start of the next. Plain text needs no escapes.
  const isPlain = !root.querySelector(':not(div, p, article)') && !root.querySelector('[data-markdown]');
  const markdown =
    isPlain && root.querySelectorAll('p:not(:empty)').length < 2 ? root.textContent : turndown.turndown(root);
  return { markdown, html: root.innerHTML };
}

function tidy(root: HTMLElement): void {
  for (const block of root.querySelectorAll('.code-block')) {
    const code = block.querySelector('code');
    const language = block.querySelector('.code-block-head span')?.textContent ?? 'text';
    code?.replaceChildren(code.textContent);
    if (code && language !== 'text') code.className = `language-${language}`;
  }
  for (const control of root.querySelectorAll(CONTROLS)) control.remove();
  for (const text of root.querySelectorAll<HTMLElement>(VERBATIM)) text.dataset.markdown = text.textContent;
  for (const element of root.querySelectorAll<HTMLElement>('[data-markdown]:not(img)'))
    element.textContent = element.dataset.markdown!;
}
