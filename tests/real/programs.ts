import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const CACHE = join(import.meta.dirname, '../../.cache/real');
const CODEX_VERSION = '0.145.0';

export function works(command: string, ...args: string[]): boolean {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

function install(command: string, ...args: string[]): void {
  if (spawnSync(command, args, { stdio: 'inherit' }).status !== 0) throw new Error(`${command} ${args[0]} failed.`);
}

export function installLlamaServer(): string {
  if (works('llama-server', '--version')) return 'llama-server';
  const prefix = join(CACHE, 'llama');
  const server = join(prefix, 'bin/llama-server');
  if (existsSync(server)) return server;
  if (!works('micromamba', '--version')) {
    throw new Error('These tests need llama.cpp. Put llama-server on PATH, or install micromamba to have it fetched.');
  }
  install('micromamba', 'create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'llama.cpp');
  return server;
}

export function installCodex(): string {
  const prefix = join(CACHE, `codex-${CODEX_VERSION}`);
  const codex = join(prefix, 'node_modules/.bin/codex');
  if (!existsSync(codex)) install('npm', 'install', '--prefix', prefix, `@openai/codex@${CODEX_VERSION}`);
  return codex;
}
