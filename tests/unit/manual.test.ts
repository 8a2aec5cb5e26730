import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Token, marked } from 'marked';
import { expect, test } from 'vitest';
import { SUBCOMMANDS } from '../../src/main/hosts/cli/subcommands.ts';
import { settingsSchema } from '../../src/shared/settings.ts';

const ROOT = join(import.meta.dirname, '../..');
const find = (...patterns: string[]) => globSync(patterns, { cwd: ROOT });
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

function tokensOf(page: string) {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(read(page)), (token) => void tokens.push(token));
  return tokens;
}

function linksOf(page: string): string[] {
  return tokensOf(page)
    .flatMap((token) => {
      if (token.type === 'html') return /src="([^"]+)"/.exec(token.raw)?.[1] ?? [];
      return token.type === 'link' || token.type === 'image' ? token.href : [];
    })
    .filter((link) => !/^https?:/.test(link))
    .map((link) => (link.startsWith('#') ? page + link : join(dirname(page), link)));
}

/** As GitHub names a heading. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function resolves(link: string) {
  const [path, anchor] = link.split('#');
  if (!existsSync(join(ROOT, path))) return false;
  return !anchor || tokensOf(path).some((token) => token.type === 'heading' && anchorOf(token.text) === anchor);
}

test('every link in the manual, and every mention of it in the code, leads somewhere', () => {
  const links = find('*.md', 'docs/*.md').flatMap((page) => linksOf(page).map((link) => ({ from: page, link })));
  const mentions = find('{src,tests}/**/*.{ts,tsx,js}', 'build/{,demo/,packaging/}*.{ts,js}').flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/])docs\/[\w/-]+\.(md|png|svg)(#[\w-]+)?/g)].map(([link]) => ({
      from: file,
      link,
    })),
  );
  expect(mentions).not.toEqual([]);
  expect([...links, ...mentions].filter(({ link }) => !resolves(link))).toEqual([]);
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(find('docs/*.md')));
});

test('the manual names every setting, command and option', () => {
  const { shape } = settingsSchema;
  const names = [
    ...Object.keys(shape).map((key) => `\`${key}`),
    ...Object.keys(shape.compaction.unwrap().shape).map((key) => `\`compaction.${key}\``),
    ...[...SUBCOMMANDS].flatMap(([name, { options = {} }]) => [
      `\`pleat ${name}`,
      ...Object.keys(options).map((option) => `--${option}`),
    ]),
  ];
  const page = read('docs/settings.md');
  expect(names.filter((name) => !page.includes(name))).toEqual([]);
});
