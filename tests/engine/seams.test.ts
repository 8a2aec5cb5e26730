import { expect, test } from 'vitest';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { count } from './importing.ts';
import { type Rig, startRig } from './rig.ts';

const lastSent = (rig: Rig) => JSON.stringify(rig.sim.of('turn').at(-1).body);

async function attach(rig: Rig, conversation: string, name = 'plan.txt') {
  return [(await rig.api.drafts.attach({ conversation, name, file: new Blob(['quince jelly']) })).key];
}

async function sendFile(rig: Rig, conversation: string, text: string) {
  await rig.api.chat.send({ conversation, text, files: await attach(rig, conversation) });
  await rig.replyEnded(conversation);
  return (await rig.messages(conversation)).at(-2).id;
}

test('a fork keeps files, pins and the project, is neither starred nor archived, and outlives its original', async () => {
  const rig = await startRig();
  const project = await rig.api.projects.create({ name: 'Jam', instructions: 'Use grams.' });
  const conversation = await rig.create({ project: project.id });
  const entry = await sendFile(rig, conversation, 'Read this');
  await rig.api.pins.add({ conversation, entry });
  await rig.compact(conversation);
  await rig.api.sidebar.file({ conversation, changes: { isStarred: true, isArchived: true } });
  const fork = await rig.api.turns.fork({ conversation });

  await rig.api.turns.delete({ conversation, entry });
  await rig.api.turns.undoDelete({ conversation });
  await rig.api.conversations.delete({ conversation });
  rig.clock.advance(UNDO_LAPSE_MS);
  await rig.restart();
  expect(await rig.api.conversations.get({ conversation: fork })).toMatchObject({
    project: project.id,
    isStarred: false,
    isArchived: false,
  });
  expect(await rig.api.pins.list({ conversation: fork })).toHaveLength(1);
  await rig.say(fork, 'Again');
  expect(lastSent(rig)).toContain('quince jelly');
  expect(lastSent(rig)).toContain('Use grams.');
});

test('a deleted turn takes its file, its searches and a title made of them, and a fork does not revive it', async () => {
  const rig = await startRig();
  const conversation = await rig.create({ searchesWeb: true });
  const pages = [{ title: 'Medlars', url: 'https://example.com/medlar' }];
  rig.sim.script('turn', { text: 'Found.', search: { query: 'medlar', pages } });
  rig.sim.always('title', { error: { status: 400 } });
  const entry = await sendFile(rig, conversation, '');
  await rig.say(conversation, 'Stays');
  await rig.say(conversation, 'Goes');
  await rig.api.turns.delete({ conversation, entry });
  await rig.api.turns.delete({ conversation, entry: (await rig.messages(conversation)).at(-1).id });
  rig.clock.advance(UNDO_LAPSE_MS);
  await expect.poll(() => count(rig, 'attachment')).toBe(0);
  expect((await rig.api.conversations.get({ conversation })).title).not.toContain('plan');

  const fork = await rig.api.turns.fork({ conversation });
  for (const id of [conversation, fork]) {
    expect(await rig.texts(id)).toEqual(['Stays', 'You said: Stays']);
    await rig.api.chat.retry({ conversation: id });
    await rig.replyEnded(id);
    expect(await rig.texts(id)).toEqual(['Stays', 'You said: Stays']);
    await rig.say(id, 'More');
    expect(lastSent(rig)).not.toMatch(/quince|medlar|plan\.txt|Goes|Deleted/);
  }
});

test('a queue with a file waits through an undone delete and a restart, and is not forked', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1);
  const gate = rig.sim.hold('turn', { at: 'mid-stream' });
  await rig.api.chat.send({ conversation, text: 'First' });
  await gate.reached;
  await rig.api.chat.sendOrQueue({ conversation, text: 'Second', files: await attach(rig, conversation) });
  const fork = await rig.api.turns.fork({ conversation });
  expect(await rig.api.conversations.get({ conversation: fork })).toMatchObject({ queue: [], isReplying: false });
  await rig.api.conversations.delete({ conversation });
  await rig.api.conversations.undoDelete({ conversation });
  expect(await rig.api.conversations.get({ conversation })).toMatchObject({ isReplying: false });
  await rig.restart();

  expect((await rig.api.drafts.describe({ conversation })).files).toEqual([]);
  await rig.api.chat.sendQueued({ conversation });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect(lastSent(rig)).toContain('quince jelly');
});
