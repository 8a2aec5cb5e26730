import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatgpt, compacted, item, message, picture, rollout, says, turn } from '../unit/formats-samples.ts';
import { WINDOW, choose, words } from './lifecycle.ts';
import { type Rig, outline, startRig } from './rig.ts';

async function bring(rig: Rig, text: string) {
  const path = join(rig.dataFolder, 'export');
  writeFileSync(path, text);
  for await (const step of await rig.api.imports.run({ paths: [path] })) if (step.type === 'report') return step.newest;
}

test.each(['api-key', 'codex', 'chatgpt'] as const)(
  'Codex’s encrypted items are shown and never replayed, nor its context or calls: %s',
  async (account) => {
    const rig = await startRig({ account });
    const lines = rollout(
      item(message('user', '<environment_context>injected</environment_context>')),
      ...turn('My dog is Rex.', 'Noted'),
      compacted('', { type: 'compaction', encrypted_content: 'sealed' }),
      item({ type: 'reasoning', summary: [{ text: 'Hm' }], encrypted_content: 'sealed' }),
      item(message('assistant', 'Looking')),
      item({ type: 'function_call', name: 'shell', call_id: 'unanswered', arguments: '{"command":["ls"]}' }),
    );
    const conversation = await bring(rig, lines.join('\n'));
    expect(await rig.say(conversation, 'What is my dog?')).toBe('Your dog is Rex.');
    expect((await rig.rows(conversation)).slice(3, 5)).toMatchObject([
      { kind: 'checkpoint', state: 'foreign', messages: 2 },
      { kind: 'reasoning', text: 'Hm' },
    ]);
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
    expect(JSON.stringify(rig.sim.requests.map((request) => request.body))).not.toMatch(/sealed|injected|unanswered/);
  },
);

test('a Codex text summary stands in for the originals', async () => {
  const rig = await startRig();
  const lines = rollout(...turn('Question', 'Answer'), compacted('My dog is Rex.', message('user', 'Question')));
  await rig.say(await bring(rig, lines.join('\n')), 'Go on');
  expect(outline(rig.sim.of('turn')[0])).toEqual([
    'user: Question',
    expect.stringMatching(/^user: \[Summary[^]*My dog is Rex\.$/),
    'user: Go on',
  ]);
});

test.each(['skip', 'compact'])('an import far over the window can be continued: %s', async (choice) => {
  const rig = await startRig({ window: WINDOW });
  const messages = Array.from({ length: 60 }, (_, index) => [
    says('user', { parts: [picture('absent'), index ? `question ${index}` : 'My dog is Rex.'] }),
    says('assistant', { content_type: 'code', text: 'run()' }, { recipient: 'python' }),
    says('tool', { content_type: 'execution_output', text: words(400) }),
    says('assistant', words(400)),
  ]);
  const conversation = await bring(rig, JSON.stringify(chatgpt(messages.flat())));
  expect(await rig.trySay(conversation, 'What is my dog?')).toMatchObject({ choices: ['compact', 'skip'] });
  expect(rig.sim.of('turn')).toEqual([]);
  expect(await choose(rig, conversation, choice)).toBeNull();
  expect((await rig.messages(conversation)).at(-1).text.includes('Rex')).toBe(choice === 'compact');
});
