import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportJson } from '../../src/main/transfer/export-json.ts';
import { NOT_AHEAD, WINDOW, choose, kinds, seedShare, words } from './lifecycle.ts';
import { type Rig, outline, startRig } from './rig.ts';

const folds = async (rig: Rig, conversation: string) =>
  (await rig.rows(conversation)).filter((row) => row.kind === 'checkpoint');
const nextBody = (rig: Rig, conversation: string) => rig.api.inspector.body({ conversation });

test('D2: an undo after more turns and a restart sends the originals, and a redo costs no request', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  await rig.compact(conversation);
  await rig.say(conversation, 'later');
  await rig.restart();
  await rig.api.compaction.undo({ conversation });
  await rig.say(conversation, 'now');
  expect(outline(rig.sim.requests.at(-1)).filter((line) => line !== 'reasoning')).toEqual([
    'user: question 1',
    'assistant: answer 1',
    'user: later',
    'assistant: You said: later',
    'user: now',
  ]);
  await expect(rig.api.compaction.undo({ conversation })).rejects.toThrow('no compaction to undo');

  const [{ state, redo }] = await folds(rig, conversation);
  expect(state).toBe('undone');
  await rig.api.compaction.restore({ conversation, checkpoint: redo });
  await rig.say(conversation, 'again');
  expect(outline(rig.sim.requests.at(-1))).toContain('compaction');
  expect(kinds(rig)).toEqual(['v1', 'turn', 'turn', 'turn']);
});

test.each([
  ['redo', ['turn']],
  ['compact', ['v1', 'v1', 'turn']],
])('D2: when the originals no longer fit, the app asks, and "%s" goes on', async (choice, requests) => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.8);
  await rig.compact(conversation);
  rig.sim.script('turn', { text: words(WINDOW * 0.4) });
  await rig.say(conversation, 'more');
  await rig.api.compaction.undo({ conversation });
  await rig.restart();
  expect((await rig.api.inspector.request({ conversation })).first).toBe('question');
  const failure = await rig.trySay(conversation, 'and now?');
  expect(failure).toMatchObject({ code: 'needs-compaction', choices: ['redo', 'compact', 'skip'] });
  expect(kinds(rig)).toEqual(['v1', 'turn']);
  expect(await choose(rig, conversation, choice)).toBeNull();
  expect(kinds(rig).slice(2)).toEqual(requests);
});

test('D3: an edited summary is one fold, is sent until the next compaction, and undoes to the unedited one', async () => {
  const rig = await startRig({ settings: { compaction: { strategy: 'summary' } } });
  const conversation = await rig.seed(2);
  rig.sim.script('summary', { text: 'Drafted by the model' }, { text: 'Second summary' });
  await rig.api.pins.add({ conversation, entry: (await rig.messages(conversation))[1].id });
  await rig.compact(conversation);
  const [{ id: original }] = await folds(rig, conversation);
  const edit = (checkpoint: number, text: string) => rig.api.compaction.editSummary({ conversation, checkpoint, text });
  await expect(edit(original, ' ')).rejects.toThrow('cannot be empty');
  await edit(original, 'Corrected by hand');
  await expect(edit(original, 'From a stale window')).rejects.toThrow('no longer in use');
  expect(await folds(rig, conversation)).toMatchObject([{ edits: original, isInUse: true }]);
  await rig.say(conversation, 'one');
  expect(outline(rig.sim.requests.at(-1)).join()).toMatch(/^(?!.*Drafted).*Corrected by hand.*answer 1/s);

  await rig.api.compaction.undo({ conversation });
  expect(await folds(rig, conversation)).toMatchObject([{ id: original, isInUse: true, redo: expect.any(Number) }]);
  expect(await nextBody(rig, conversation)).toContain('Drafted by the model');
  await rig.api.compaction.restore({ conversation });

  await rig.compact(conversation);
  expect(outline(rig.sim.requests.at(-1)).join()).toContain('Corrected by hand');
  expect(await nextBody(rig, conversation)).toMatch(/^(?!.*Corrected).*Second summary.*answer 1/s);
  expect(await folds(rig, conversation)).toHaveLength(2);
});

test('a redo goes in order, and never displaces what was made since', async () => {
  const rig = await startRig({ settings: { compaction: { strategy: 'summary' } } });
  const conversation = await rig.seed(1);
  await rig.compact(conversation);
  await rig.say(conversation, 'more');
  await rig.compact(conversation);
  const [first, second] = (await folds(rig, conversation)).map(({ id }) => ({ conversation, checkpoint: id }));
  await expect(rig.api.compaction.undo(first)).rejects.toThrow('no longer in use');
  await rig.api.compaction.undo(second);
  await rig.api.compaction.undo(first);
  await expect(rig.api.compaction.restore(second)).rejects.toThrow('out of date');
  await rig.api.compaction.restore(first);
  await rig.api.compaction.editSummary({ ...first, text: 'Mine' });
  await expect(rig.api.compaction.restore(second)).rejects.toThrow('out of date');
  expect(await folds(rig, conversation)).toHaveLength(1);

  const held = rig.sim.hold('summary');
  await rig.api.compaction.start({ conversation });
  await held.reached;
  await expect(rig.api.compaction.undo({ conversation })).rejects.toThrow('being compacted');
  held.release();
  expect((await rig.jobEnded(conversation)).status).toBe('done');
});

test('pins and an edited summary survive an export and an import', async () => {
  const [from, to] = [await startRig(), await startRig()];
  const conversation = await from.seed(2);
  await from.api.pins.add({ conversation, entry: (await from.messages(conversation))[1].id });
  const { checkpoint } = await from.compact(conversation, { strategy: 'summary' });
  await from.api.compaction.editSummary({ conversation, checkpoint, text: 'Mine' });
  await from.api.pins.saveNote({ conversation, text: 'Be brief' });
  const exported = [...exportJson(from.store, conversation, false)].join('');
  const path = join(from.dataFolder, 'export.json');
  writeFileSync(path, exported);
  await Array.fromAsync(await to.api.imports.run({ paths: [path] }));

  const [{ id }] = await to.api.conversations.list({ limit: 1 });
  expect([...exportJson(to.store, id, false)].join('')).toBe(exported);
  expect(JSON.parse(await nextBody(to, id)).input).toEqual(JSON.parse(await nextBody(from, conversation)).input);
  expect(await to.api.pins.list({ conversation: id })).toHaveLength(2);
});
