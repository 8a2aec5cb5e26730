import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { APP_FOLDER } from '../installation.ts';
import { ELECTRON_FLAGS, obtainElectron } from './electron-binary.ts';
import type { Invocation } from './invocation.ts';
import { stopRequested } from './signals.ts';

/** A crash this early is Electron failing to start: a missing library, a dead display, a forbidden sandbox. */
const START_UP_MS = 10_000;
/** The dynamic loader's exit code. */
const MISSING_LIBRARY = 127;

export async function run(invocation: Invocation): Promise<void> {
  const electron = await obtainElectron();
  const obstacle = 'obstacle' in electron ? electron.obstacle : await runDesktop(electron.path);
  if (!obstacle) process.exit();
  console.error(`${obstacle}, so Pleat runs in your browser instead. Open this address:`);
  const web = await import('./web.ts');
  await web.run(invocation);
}

/** Resolves when the app has quit, or with the reason why it could not start. */
async function runDesktop(electron: string): Promise<string | null> {
  const startedAt = Date.now();
  // Editors built on Electron set this variable in their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(electron, [...ELECTRON_FLAGS, APP_FOLDER], { stdio: 'inherit', env });
  void stopRequested().then(() => app.kill());
  const [code] = (await once(app, 'exit')) as [number | null];
  const hasCrashed = code === null || code === MISSING_LIBRARY;
  if (hasCrashed && !app.killed && Date.now() - startedAt < START_UP_MS) return 'Electron could not start';
  process.exitCode = code ?? 1;
  return null;
}
