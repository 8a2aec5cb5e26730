import { spawnSync } from 'node:child_process';
import { installCodex, installLlamaServer, works } from './programs.ts';

/** Runs the command after it in a network namespace that has nothing but loopback. */
const ISOLATE = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

try {
  const env = { ...process.env, LLAMA_SERVER: installLlamaServer(), CODEX_BIN: installCodex() };
  const canIsolate = works(ISOLATE[0], ...ISOLATE.slice(1), 'true');
  console.log(
    canIsolate
      ? 'Running in a network namespace with only loopback.'
      : 'No network namespace is available, so only their settings keep the programs on loopback.',
  );
  const vitest = ['vitest', 'run', '--config', 'tests/real/vitest.config.ts', ...process.argv.slice(2)];
  const [command, ...args] = canIsolate ? [...ISOLATE, ...vitest] : vitest;
  process.exitCode = spawnSync(command, args, { stdio: 'inherit', env }).status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
