// `npm run demo`: the app on the simulator, with a long conversation in a scratch data folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stopRequested } from '../../src/main/hosts/cli/signals.ts';
import { type Kind, type Reply, type Request, lastUserText, startSimulator } from '../../tests/simulator/index.ts';
import { isolatedEnvironment } from '../isolation.ts';
import { seed } from './seed.ts';

const DELTA_DELAY_MS = 25;
/** Long enough to watch the toast, and to cancel from it. */
const COMPACTION_MS = 4000;

const TOUR = `This is the **demo**, so I am a simulator on your computer and cannot really answer that. Everything else is the real app. Try this:

1. Ask *What is my budget?* That was said at the very start, and it survives in the checkpoint.
2. Switch **Show compacted messages** off and on. Every original is still there.
3. Press **Undo compaction** on the fold, then type \`/compact\`, and watch the context bar grow and shrink.

To talk to a real model, quit and run \`npm start\`.`;

/** The simulator's own model answers questions of the form "What is my …?" from what it was sent. */
function reply({ kind, body }: Request): Reply | undefined {
  if (kind !== 'turn' || /what is my .*\?/i.test(lastUserText(body))) return undefined;
  return { text: TOUR, reasoning: 'There is no model here, so the useful thing is to show what can be tried.' };
}

function slowDown(kind: Kind): void {
  const gate = sim.hold(kind);
  void gate.reached.then(() => {
    slowDown(kind);
    setTimeout(gate.release, COMPACTION_MS);
  });
}

const stopping = stopRequested();
const dataFolder = mkdtempSync(join(tmpdir(), 'pleat-demo-'));
process.on('exit', () => rmSync(dataFolder, { recursive: true, force: true, maxRetries: 5 }));

const pace = { reply, deltaDelayMs: 0 };
const sim = await startSimulator(pace);
const env = {
  ...isolatedEnvironment(dataFolder),
  PLEAT_DEMO: '1',
  OPENAI_API_KEY: sim.apiKey,
  OPENAI_BASE_URL: sim.apiUrl,
  PLEAT_API_URL: sim.apiUrl,
  PLEAT_CODEX_URL: sim.codexUrl,
  PLEAT_AUTH_URL: sim.issuerUrl,
};
console.error('This is a demo: its replies are simulated, and its data is deleted when you quit.');
const conversation = await Promise.race([seed(sim, dataFolder, env), stopping]);
if (!conversation) process.exit();
pace.deltaDelayMs = DELTA_DELAY_MS;
slowDown('v1');
slowDown('v2');

const app = spawn(process.execPath, ['build/pleat.js', ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...env, PLEAT_OPEN: conversation },
});
void stopping.then(() => app.kill());
const [code] = await once(app, 'exit');
process.exit(code ?? 1);
