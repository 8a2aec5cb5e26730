import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** @returns {string} The Node 24 that the `node` package installs. */
export function findNode() {
  const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
  return join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
}
