import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const NOTICES = 'out/THIRD-PARTY-NOTICES.txt';
const RULE = `\n\n${'-'.repeat(80)}\n\n`;
const NATIVE_MODULES = ['node_modules/better-sqlite3', 'node_modules/keytar'];

/** Shared by the builds of main, the preload, the renderer and its workers. Vite's own list leaves out workers. */
const folders = new Set(NATIVE_MODULES);

/** Writes the licence of every package that has code or styles in the bundles. */
export function notices(): Plugin {
  return {
    name: 'notices',
    renderChunk(_code, { moduleIds }): void {
      for (const id of moduleIds) {
        const folder = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'))?.[0];
        if (folder) folders.add(folder);
      }
    },
    writeBundle(): void {
      const opening = readFileSync('build/notices.txt', 'utf8').trim();
      writeFileSync(NOTICES, `${[opening, ...new Set([...folders].map(noticeOf).sort())].join(RULE)}\n`);
    },
  };
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license = 'see below' } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
}
