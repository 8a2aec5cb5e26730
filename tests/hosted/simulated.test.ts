import { randomInt } from 'node:crypto';
import { expect, test } from 'vitest';
import { memoryKeychain, startRig } from '../engine/rig.ts';
import { lastUserText, textOf } from '../simulator/index.ts';
import { FOLLOW_UP, PLANT, STRATEGIES, runScenario, savedKinds } from './scenario.ts';

async function simulate(kind: keyof typeof STRATEGIES) {
  const keychain = memoryKeychain();
  const rig = await startRig({ account: kind, keychain });
  await rig.quit();
  const { sim, dataFolder, environment } = rig;
  if (kind !== 'api-key') expect(await savedKinds(dataFolder)).toEqual(new Set([kind]));
  // The model answers the follow-up with what it finds when it decrypts the request's compaction item.
  sim.always('turn', ({ body }) => {
    if (lastUserText(body) === PLANT) return { text: String(randomInt(100_000, 1_000_000)) };
    const sealed = body.input.find((item) => item.type === 'compaction')?.encrypted_content;
    const remembered = sealed ? sim.open(sealed).findLast((item) => item.role === 'assistant') : undefined;
    return { text: remembered && lastUserText(body) === FOLLOW_UP ? textOf(remembered) : 'I do not know.' };
  });
  const { reached } = sim.hold(STRATEGIES[kind]);
  await runScenario({ kind, dataFolder, environment, keychain, untilCompacting: () => reached });
  expect(await (await reached).closed).toBe('aborted');
  return sim.requests.map((request) => `${request.credential} ${request.kind}`);
}

test('an API key: request, cancel, V1 compaction, restart and follow-up', async () => {
  expect(await simulate('api-key')).toEqual(['api-key turn', 'api-key v1', 'api-key v1', 'api-key turn']);
});

test('ORCMP-006 a saved Codex login: request, cancel, V2 compaction, restart and follow-up', async () => {
  expect(await simulate('codex')).toEqual(['codex turn', 'codex v2', 'codex v2', 'codex turn']);
});

test('a saved Sign in with ChatGPT: request, cancel, in-stream compaction, restart and follow-up', async () => {
  expect(await simulate('chatgpt')).toEqual(['chatgpt turn', 'chatgpt in-stream', 'chatgpt in-stream', 'chatgpt turn']);
});
