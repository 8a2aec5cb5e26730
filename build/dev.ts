// `npm run dev`: the desktop app with hot reload.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { ELECTRON_FLAGS, obtainElectron } from '../src/main/hosts/cli/electron-binary.ts';

function run(command: string, env: NodeJS.ProcessEnv = {}): number {
  return spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } }).status ?? 1;
}

const electron = await obtainElectron();
if ('obstacle' in electron) {
  console.error(`${electron.obstacle}, so Pleat runs in your browser instead, without hot reload. Open this address:`);
  process.exitCode = run('npm run --silent pleat web');
} else {
  // A development build replaces the real one in `out`.
  rmSync('out/.built', { force: true });
  process.exitCode = run(`electron-vite dev --watch -- ${ELECTRON_FLAGS.join(' ')}`, {
    ELECTRON_EXEC_PATH: electron.path,
  });
}
