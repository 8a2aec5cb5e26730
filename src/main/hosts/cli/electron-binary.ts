import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const STALL_MS = 15_000;

/** Chromium refuses to run as root with its sandbox on. */
export const ELECTRON_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Unlike importing the `electron` package, this never starts a download. */
export function findElectron(): string | null {
  const folder = findPackage();
  if (!folder) return null;
  const record = join(folder, 'path.txt');
  const name = existsSync(record) ? readFileSync(record, 'utf8') : 'electron';
  const path = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name);
  return existsSync(path) ? path : null;
}

/** The binary, downloaded if need be, or the reason why the desktop app cannot open. */
export async function obtainElectron(): Promise<{ path: string } | { obstacle: string }> {
  if (!hasDisplay()) return { obstacle: 'There is no display' };
  const folder = findPackage();
  if (!folder) return { obstacle: 'Electron is not installed' };
  const outcome = findElectron() ? null : await download(folder);
  const path = findElectron();
  return path ? { path } : { obstacle: `Electron's download ${outcome}` };
}

/** Electron is a peer dependency: npm on Node 20 would skip an optional one, and electron-builder refuses a plain one. */
function findPackage(): string | null {
  try {
    const manifest = findPackageJSON('electron', import.meta.url);
    return manifest ? dirname(manifest) : null;
  } catch {
    return null;
  }
}

/** Electron's installer reports no progress and never gives up, so it is judged by the bytes that it writes. */
async function download(folder: string): Promise<'stalled' | 'failed'> {
  const scratch = mkdtempSync(join(tmpdir(), 'pleat-electron-'));
  // Unless it is told to, Node follows neither the proxy variables nor the system's certificates.
  const env = { NODE_USE_ENV_PROXY: '1', NODE_USE_SYSTEM_CA: '1', ...process.env, TMPDIR: scratch, TEMP: scratch };
  const installer = spawn(process.execPath, [join(folder, 'install.js')], { stdio: 'ignore', env });
  const notice = setTimeout(() => console.error('Downloading Electron, once…'), 2000);
  let progress = { bytes: 0, at: Date.now() };
  const watch = setInterval(() => {
    const bytes = countBytes(scratch) + countBytes(join(folder, 'dist'));
    if (bytes !== progress.bytes) progress = { bytes, at: Date.now() };
    else if (Date.now() - progress.at > STALL_MS) installer.kill();
  }, 1000);
  await once(installer, 'exit');
  clearTimeout(notice);
  clearInterval(watch);
  rmSync(scratch, { recursive: true, force: true });
  return installer.killed ? 'stalled' : 'failed';
}

function countBytes(folder: string): number {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.reduce((bytes, name) => bytes + statSync(join(folder, name)).size, 0);
  } catch {
    // The installer makes and removes folders as it goes.
    return 0;
  }
}
