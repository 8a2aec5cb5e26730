import { expect, test } from 'vitest';
import { startRig } from './rig.ts';

test('a response that a local server calls complete, but that ends at the edge of the window, was cut off', async () => {
  const rig = await startRig({ settings: { model: 'local', compaction: { strategy: 'summary' } } });
  const conversation = await rig.seed(8, (turn) => [`question ${turn}`, 'A long answer. '.repeat(200)]);
  const { window } = await rig.api.conversations.meter({ conversation });
  const cut = { text: 'Half a sen', usage: { input_tokens: window - 3, output_tokens: 3 } };

  rig.sim.script('summary', cut);
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  const [whole, half] = rig.sim.of('summary');
  expect(half?.inputTokens).toBeLessThan(whole.inputTokens * 0.6);

  rig.sim.script('turn', cut);
  expect(await rig.trySay(conversation, 'Go on')).toMatchObject({ message: expect.stringContaining('cut off') });
  expect(JSON.stringify(rig.sim.of('turn')[0].body)).not.toContain(cut.text);
  expect((await rig.messages(conversation)).at(-1)?.text).toBe(cut.text);
});

test('a local model gets the date in the user’s role, since its template may allow only one instruction', async () => {
  const rig = await startRig({ settings: { model: 'local' } });
  await rig.say(await rig.create(), 'hello');
  expect(rig.sim.of('turn')[0].body.input.map((item) => item.role)).toEqual(['user', 'user']);
});
