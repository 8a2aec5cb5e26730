import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished, test } from 'vitest';
import { runScenario, savedKinds } from './scenario.ts';

const { OPENAI_API_KEY, PLEAT_HOSTED_DATA_DIR } = process.env;

// A real server gives no sign that it has begun, so it gets a second.
const untilCompacting = () => setTimeout(1000);

if (OPENAI_API_KEY) {
  test('an API key: request, cancel, V1 compaction, restart and follow-up', async () => {
    const dataFolder = mkdtempSync(join(tmpdir(), 'pleat-hosted-'));
    onTestFinished(() => rmSync(dataFolder, { recursive: true }));
    await runScenario({ kind: 'api-key', dataFolder, environment: { OPENAI_API_KEY }, untilCompacting });
  });
}

if (PLEAT_HOSTED_DATA_DIR) {
  const kinds = await savedKinds(PLEAT_HOSTED_DATA_DIR);
  if (!kinds.has('chatgpt') && !kinds.has('codex')) throw new Error(`${PLEAT_HOSTED_DATA_DIR} has no ChatGPT login.`);
  const saved = { dataFolder: PLEAT_HOSTED_DATA_DIR, environment: {}, untilCompacting };

  if (kinds.has('chatgpt')) {
    test('a saved Sign in with ChatGPT: request, cancel, in-stream compaction, restart and follow-up', () =>
      runScenario({ kind: 'chatgpt', ...saved }));
  }
  if (kinds.has('codex')) {
    test('ORCMP-006 a saved Codex login: request, cancel, V2 compaction, restart and follow-up', () =>
      runScenario({ kind: 'codex', ...saved }));
  }
}

if (!OPENAI_API_KEY && !PLEAT_HOSTED_DATA_DIR) {
  throw new Error(
    'These tests call OpenAI and need a credential. Set OPENAI_API_KEY, or set PLEAT_HOSTED_DATA_DIR to a data ' +
      'folder in which you have signed in with ChatGPT (quit Pleat first), or both.',
  );
}
