import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { type Rig, outline, startRig } from './rig.ts';

async function crash(rig: Rig, conversation: string, moment: string, killWhen?: Promise<unknown>) {
  await rig.quit();
  const script = `${import.meta.dirname}/crashing-engine.ts`;
  const child = spawn(process.execPath, [script, rig.dataFolder, conversation, moment], {
    env: rig.environment,
    stdio: 'inherit',
  });
  void killWhen?.then(() => child.kill('SIGKILL'));
  const [code, signal] = await once(child, 'exit');
  // On Windows, a process that kills itself just exits with 1.
  expect(signal ?? code).toBe(process.platform === 'win32' && !killWhen ? 1 : 'SIGKILL');
  await rig.start();
  expect(rig.store.sql.value('PRAGMA integrity_check')).toBe('ok');
}

test.each([
  ['before the commit', 0],
  ['during the commit', 0],
  ['after the commit', 1],
])('A7: killed %s, it reopens with %i checkpoints and goes on', async (moment, checkpoints) => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  const before = rig.history(conversation);
  await crash(rig, conversation, moment, moment === 'before the commit' ? rig.sim.hold('v1').reached : undefined);

  const after = rig.history(conversation);
  expect(after.entries).toEqual(before.entries);
  expect([after.checkpoints.length, after.revision]).toEqual([checkpoints, before.revision + checkpoints]);
  expect(await rig.api.compaction.jobs()).toEqual([]);
  await rig.say(conversation, 'later');
  await rig.restart();
  expect((await rig.messages(conversation)).at(-1).text).toBe('You said: later');
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
});

test('killed in mid-reply, it keeps the message and the text so far', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  const text = 'A long answer. '.repeat(50);
  rig.sim.hold('turn', { at: 'mid-stream', reply: { text } });
  await crash(rig, conversation, 'mid-reply');

  const [question, partial] = (await rig.messages(conversation)).slice(-2);
  expect([question.text, partial.status]).toEqual(['last words', 'failed']);
  expect(partial.text.length).toBeGreaterThan(20);
  expect(text.startsWith(partial.text)).toBe(true);
  expect(await rig.api.conversations.get({ conversation })).toMatchObject({
    isReplying: false,
    failure: { code: 'interrupted' },
  });
  await rig.say(conversation, 'go on');
});

test('A10: killed between a tool call and its output, later turns and compactions are well formed', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  rig.sim.script('turn', { toolCall: { name: 'lookup', arguments: {} } });
  await crash(rig, conversation, 'in a tool');

  await rig.say(conversation, 'again');
  expect(outline(rig.sim.of('turn').at(-1)).slice(-4)).toEqual([
    'reasoning',
    'function_call',
    'function_call_output',
    'user: again',
  ]);
  const call = rig.history(conversation).entries.find((entry) => entry.kind === 'call');
  expect(await rig.compact(conversation, { upTo: call.id })).toMatchObject({ status: 'done' });
  await rig.say(conversation, 'and again');
});
