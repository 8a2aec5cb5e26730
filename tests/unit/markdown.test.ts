import * as fc from 'fast-check';
import { Fragment, createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { renderBlock } from '../../src/renderer/markdown/elements.tsx';
import { Markdown } from '../../src/renderer/markdown/Markdown.tsx';
import { NOTHING_PARSED, type Parsed, parse } from '../../src/renderer/markdown/parse.ts';

// Notices need a page that is connected to an engine.
vi.mock('../../src/renderer/engine.ts', () => ({}));
vi.mock('../../src/renderer/ui/notices.ts', () => ({}));

function htmlOf({ blocks, links }: Parsed) {
  const elements = blocks.map((block) => renderBlock(block, links, false));
  return renderToStaticMarkup(createElement(Fragment, null, ...elements)).replaceAll(' dir="auto"', '');
}

const shown = (text: string, isStreaming = false) => htmlOf(parse(text, isStreaming));

const PIECES = [
  ['\n', '\n', '\n\n', '\n\n', '\n\n', '\r\n', '\r', ' ', '  ', '    ', '\t', 'word', 'two words\n'],
  ['- ', '- [x] ', '1. ', '2', '. ', '> ', '# ', '---', '===', '```', '```js\n', '~~~', '`', '**', '*', '_', '\\'],
  ['| a | b |\n', '|---|--:|\n', '[ref]', '[ref]: https://a.test\n', '[a](', ')', '<div>', '<!--', '-->', '&amp;'],
  ['$$', '$', '\\[', '\\]', '\\(', '\\)'],
].flat();

test('a text streamed in any pieces reads at every step as it would if it came at once', () => {
  const pieces = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 9 }), (parts, step) => {
      const text = parts.join('');
      let parsed = NOTHING_PARSED;
      for (let end = step; end < text.length + step; end += step) {
        parsed = parse(text.slice(0, end), true, parsed);
        expect(htmlOf(parse(text.slice(0, end), false, parsed))).toBe(shown(text.slice(0, end)));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('finished blocks are not parsed again', () => {
  const first = parse('# One\n\n- two\n\nthree\n\nfo', true);
  const second = parse('# One\n\n- two\n\nthree\n\nfour\n\nfive', true, first);
  expect(second.blocks[0]).toBe(first.blocks[0]);
  expect(second.blocks[1]).toBe(first.blocks[1]);
  expect(second.settled.source).toBe('# One\n\n- two\n\nthree\n\n');
});

test.each([
  ['a **bo', '<p>a <strong>bo</strong></p>'],
  ['a **bold*', '<p>a <strong>bold</strong></p>'],
  ['a **', '<p>a</p>'],
  ['a **b `c*d', '<p>a <strong>b <code>c*d</code></strong></p>'],
  ['see [the docs](https://a.te', '<p>see the docs</p>'],
  ['see [the do', '<p>see the do</p>'],
  ['2 * 3 is snake_case[0', '<p>2 * 3 is snake_case[0</p>'],
  ['so \\(a_1 +', '<p>so</p>'],
  ['so $\\frac{a', '<p>so</p>'],
  ['so\n$$\na\n=\nb', '<p>so</p>'],
  ['so $[0, 1) *x$ **and', shown('so $[0, 1) *x$ **and**')],
  ['it is $5 and', '<p>it is $5 and</p>'],
  ['run `echo $$ and', '<p>run <code>echo $$ and</code></p>'],
  ['[a]\n\n[a]: https://a.te', '<p>[a]</p>'],
  ['a list\n-', '<p>a list</p>'],
  ['text\n\n| a | b |\n|--', '<p>text</p>'],
  ['```\na **b\n``', shown('```\na **b\n```')],
])('unfinished syntax does not show: %j', (text, html) => {
  expect(shown(text, true)).toBe(html);
});

test.each([
  ['&copy; &#38;lt; &notit; `&amp;` \\&amp;', '<p>© &amp;lt; &amp;notit; <code>&amp;amp;</code> &amp;amp;</p>'],
  ['a <img src=x> b', '<p>a &lt;img src=x&gt; b</p>'],
  ['[a](javascript:alert(1)) [b](file:///etc) [c](/path) [d](java&#115;cript:x)', '<p>a b c d</p>'],
  ['![cat](file:///cat.png) ![](data:image/svg+xml,x)', '<p>Image: cat Image</p>'],
])('text stays text: %j', (text, html) => {
  expect(shown(text)).toBe(html);
});

test.each([
  ['deep quotes', `${'> '.repeat(20_000)}end`],
  ['deep lists', `${'- '.repeat(500)}end`],
  ['two megabytes', `${'A **short** paragraph.\n\n'.repeat(85_000)}end`],
  ['one huge paragraph', `${'*a* '.repeat(100_000)}end`],
  ['a huge code block', `\`\`\`js\n${'let line = 1;\n'.repeat(20_000)}end\n\`\`\``],
])('%s render to the end, in a bounded number of elements', (_name, text) => {
  const html = renderToStaticMarkup(createElement(Markdown, { text, isStreaming: false }));
  expect(html).toContain('end<');
  expect(html.split('</').length).toBeLessThan(10_000);
});

test.each([
  ['$x$, \\(a_1 * b_1\\) and $2^n$.', ['$x$', '\\(a_1 * b_1\\)', '$2^n$']],
  ['So\n$$\na\n=\n- b\n$$\nthen \\[ c \\]', ['$$\na\n=\n- b\n$$', '\\[ c \\]']],
  ['1. Step\n   \\[\n   a \\\\[2pt] b\n   \\]\n- [x] **$y$**', ['\\[\na \\\\[2pt] b\n\\]', '$y$']],
  ['设$x$为 $5 \\times 2$', ['$x$', '$5 \\times 2$']],
  ['$5 and $10, $5-$10, US$5 or A$, \\$x\\$', []],
  ['$5 here and 10$ there', []],
  ['$PATH:$HOME, rated $$ or $$$, see \\[1\\]', []],
  ['`$x$` and $a `b$`\n\n```\n$$x$$\n```', []],
])('maths is told from money, escapes and code: %j', (text, formulas) => {
  expect([...shown(text).matchAll(/class="maths[^>]*>([^<]*)/g)].map((match) => match[1])).toEqual(formulas);
});

test('a link definition reaches back without anything being parsed again', () => {
  const start = 'See [it] and [constructor].\n\nMore.\n\n';
  const first = parse(start, true);
  const second = parse(`${start}[it]: https://a.test\n\nEnd.\n`, true, first);
  const third = parse(`${start}[it]: https://a.test\n\nEnd.\n\nReally.\n`, true, second);
  expect(third.blocks[0]).toBe(first.blocks[0]);
  expect(third.links).toBe(second.links);
  expect(htmlOf(third)).toMatch(/^<p>See <a href="https:\/\/a.test\/".*>it<\/a> and \[constructor\]/);
});

test('a huge text is read in slices, which cut no block', () => {
  const code = `\`\`\`\n${'line\n\n'.repeat(30_000)}\`\`\``;
  const text = `${'A paragraph.\n\n'.repeat(10_000)}${code}\n\n${'# Heading\n'.repeat(10_000)}`;
  let parsed = parse(text, false);
  expect(parsed.blocks.length).toBeLessThan(5000);
  while (parsed.rest) parsed = parse(text, false, parsed);
  expect(parsed.blocks).toHaveLength(20_001);
  expect(parsed.blocks[10_000]!.raw.trim()).toBe(code);
});
