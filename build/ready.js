// Readies a checkout: installs when the lock file has changed, and builds when a source is newer than the build.
// It runs on Node 20 before anything is installed, and writes only to standard error.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findNode } from './bundled-node.js';

const INSTALLED = 'node_modules/.package-lock.json';
const BUILT = 'out/.built';

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @type {(command: string, args: string[], shell?: boolean) => void} */
function run(command, args, shell = false) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], shell });
  if (status !== 0) process.exit(status ?? 1);
}

/** @type {(folder: string) => void} */
function install(folder) {
  const installed = join(folder, INSTALLED);
  if (changedAt(join(folder, 'package-lock.json')) <= changedAt(installed)) return;
  console.error('Installing what Pleat needs…');
  // `npm ci` would delete the Node that is running this.
  const verb = existsSync(installed) ? 'install --no-save' : 'ci';
  run(`npm ${verb} --prefix ${folder} --include=dev --global=false --no-audit --no-fund --loglevel=error`, [], true);
}

process.chdir(join(import.meta.dirname, '..'));
install('.');
if (process.argv.includes('--packaging')) install('build/packaging');

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((name) => join('src', name));
const inputs = [...sources, 'electron.vite.config.ts', 'package.json', INSTALLED];
if (!process.argv.includes('--no-build') && Math.max(...inputs.map(changedAt)) > changedAt(BUILT)) {
  run(findNode(), ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn']);
  writeFileSync(BUILT, '');
}
