import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Hook } from '../../../shared/hooks.ts';
import type { Clock } from '../../runtime/clock.ts';

const MAX_OUTPUT_BYTES = 64 * 1024;
const ERROR_TAIL_LENGTH = 300;
const IS_WINDOWS = process.platform === 'win32';

export interface Surroundings {
  clock: Clock;
  cwd: string;
  env: Record<string, string>;
}

/** Returns what the command printed. Throws, in words for the user, when it fails. */
export async function runCommand(
  { command, timeoutSeconds }: Hook,
  input: string,
  { clock, cwd, env }: Surroundings,
  signal: AbortSignal,
): Promise<Uint8Array> {
  signal.throwIfAborted();
  // In a process group of its own, it can be ended together with all that it started.
  const child = spawn(command, { shell: true, cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  let failure: string | undefined;
  const end = (why: string): void => {
    if (failure) return;
    failure = why;
    endTree(child);
  };
  const onAbort = (): void => end('It was cancelled.');
  signal.addEventListener('abort', onAbort);
  const callOff = clock.after(timeoutSeconds * 1000, () => end(`It was ended after ${timeoutSeconds} s.`));

  const output: Buffer[] = [];
  let outputBytes = 0;
  let errorTail = '';
  child.stdout.on('data', (chunk: Buffer) => {
    outputBytes += chunk.length;
    if (outputBytes > MAX_OUTPUT_BYTES) end(`It printed more than ${MAX_OUTPUT_BYTES / 1024} KB.`);
    else output.push(chunk);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errorTail = (errorTail + text).slice(-ERROR_TAIL_LENGTH);
  });
  // A hook need not read its input.
  child.stdin.on('error', () => {}).end(input);

  try {
    await once(child, 'close');
  } finally {
    callOff();
    signal.removeEventListener('abort', onAbort);
  }
  if (child.exitCode !== 0) failure ??= `It exited with ${child.signalCode ?? `code ${child.exitCode}`}.`;
  if (failure) throw new Error(`${failure} ${errorTail.trim()}`.trim());
  return Buffer.concat(output);
}

function endTree({ pid, stdout, stderr }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (IS_WINDOWS) execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => {});
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
  // A process that left the group may still hold these open.
  stdout?.destroy();
  stderr?.destroy();
}
