import { expect, test } from 'vitest';
import { exportText } from '../../src/main/transfer/export-file.ts';
import { UNDO_LAPSE_MS } from '../../src/shared/limits.ts';
import { bring, count, file, tables } from './importing.ts';
import { WINDOW, attempts, seedShare, words } from './lifecycle.ts';
import { NATIVE, type Rig, startRig } from './rig.ts';

const viewOf = (rig: Rig, more = {}) => ({ isArchive: false, closedProjects: [], now: rig.clock.now(), ...more });
const pageOf = (rig: Rig, more = {}) => rig.api.sidebar.page({ from: 0, limit: 100, ...viewOf(rig), ...more });
const names = ({ rows }) => rows.map((row) => row.title ?? `# ${row.name ?? row.id}`).join(', ');

test.each(NATIVE)(
  'a project’s instructions reach each turn and $kind compaction once, and outlast an export',
  async ({ account, kind }) => {
    const rig = await startRig({ account, settings: { instructions: 'Global.' } });
    const { id: project } = await rig.api.projects.create({ name: 'Thesis', instructions: 'Old.' });
    const conversation = await rig.create({ project, instructions: 'Own.' });
    await rig.api.projects.update({ project, name: 'Book', instructions: 'Shared.' });
    await rig.say(conversation, words(300));
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
    await rig.say(conversation, 'Again');
    const requests = [...rig.sim.of('turn'), ...rig.sim.of(kind)];
    expect(requests).toHaveLength(3);
    for (const { body } of requests) {
      expect(body.instructions).toBe('Global.\n\nShared.\n\nOwn.');
      expect(JSON.stringify(body.input)).not.toContain('Shared.');
    }

    await rig.api.sidebar.file({ conversation, changes: { isStarred: true, isArchived: true } });
    const other = await startRig();
    const { newest } = await bring(other, file([...exportText(rig.store, conversation, 'json')].join('')));
    expect(other.store.conversations.get(newest)).toMatchObject({ project, isStarred: true, isArchived: true });
    expect(await other.api.projects.get({ project })).toEqual({ id: project, name: 'Book', instructions: 'Shared.' });

    await rig.api.projects.delete({ project });
    await rig.say(conversation, 'Alone');
    expect(rig.sim.of('turn').at(-1)?.body.instructions).toBe('Global.\n\nOwn.');
    await expect(rig.api.sidebar.file({ conversation, changes: { project } })).rejects.toThrow('no such project');
  },
);

test('the sidebar lists each conversation once, by shelf and by the calendar, in any stretch of rows', async () => {
  const rig = await startRig();
  const { id: project } = await rig.api.projects.create({ name: 'Work', instructions: '' });
  const midnight = (day: number) => new Date(2027, 0, day).getTime();
  const add = (title: string, time: number, more = {}) => rig.store.conversations.create(time, { title, ...more }).id;
  const listed = [add('star', 5, { isStarred: true, project }), add('filed', 5, { project })];
  const times = [midnight(4), midnight(4) - 1, midnight(3) - 1, midnight(-3), midnight(-3) - 1, midnight(-26) - 1, 0];
  listed.push(...times.map((time, index) => add('abcdefg'[index], time)));
  add('old', midnight(4), { isArchived: true, isStarred: true });

  const all = await pageOf(rig);
  expect(names(all)).toBe(
    '# Starred, star, # Projects, # Work, filed, # Today, a, # Yesterday, b, # Previous 7 days, c, d, # Previous 30 days, e, # December 2026, f, # Earlier, g',
  );
  expect(names(await pageOf(rig, { now: midnight(5) }))).toContain('filed, # Yesterday, a, # Previous 7 days, b, c, #');
  expect(names(await pageOf(rig, { isArchive: true }))).toBe('# Today, old');
  for (let from = 0; from <= all.total - 3; from++)
    expect((await pageOf(rig, { from, limit: 3 })).rows).toEqual(all.rows.slice(from, from + 3));

  const step = async (conversation, step, more = {}) =>
    (await rig.api.sidebar.neighbour({ ...viewOf(rig, more), conversation, step }))?.id;
  for (const [index, id] of listed.entries())
    expect([await step(id, -1), await step(id, 1)]).toEqual([listed[index - 1], listed[index + 1]]);
  expect(await step(null, 1)).toBe(listed[0]);
  expect(await step(listed[1], 1, { closedProjects: [project] })).toBe(listed[2]);

  // The place is held while rows come in above it, even when its own conversation leaves for the top.
  const hold = { shelf: 'recent', updatedAt: times[2], id: listed[4], index: 10 };
  add('new', midnight(4));
  rig.store.conversations.update(listed[4], { updatedAt: midnight(4) });
  expect(await pageOf(rig, { from: 10, limit: 1, hold })).toMatchObject({ shift: 2, rows: [{ title: 'd' }] });
});

test('an archived conversation is found by search and comes back when sent to, and its reply is unread', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1, () => ['xylophone', 'zeppelin']);
  await rig.api.sidebar.file({ conversation, changes: { isArchived: true } });
  expect(names(await pageOf(rig))).toBe('# Projects');
  expect(JSON.stringify(await rig.api.search.find({ query: 'xylophone', limit: 5 }))).toContain(conversation);
  await rig.say(conversation, 'Hello');
  expect((await pageOf(rig)).rows.at(-1)).toMatchObject({ id: conversation, isUnread: true, hasFailed: false });
  await rig.api.sidebar.file({ conversation, changes: { isUnread: false } });
  rig.sim.script('turn', { text: 'So far', incomplete: 'max_output_tokens' });
  await rig.trySay(conversation, 'Again');
  expect((await pageOf(rig)).rows.at(-1)).toMatchObject({ isUnread: true, hasFailed: true });
});

test('an undone delete brings everything back, and one left alone is purged on time or at the next launch', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 0.75);
  await rig.say(conversation, words(100));
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'prepared' });
  const before = tables(rig);
  await rig.api.conversations.delete({ conversation });
  await rig.api.drafts.save({ conversation, text: 'typed at the last moment' });
  rig.clock.advance(UNDO_LAPSE_MS - 1);
  await rig.api.conversations.undoDelete({ conversation });
  expect(tables(rig)).toEqual(before);
  expect(await rig.api.drafts.get({ conversation })).toBe('typed at the last moment');
  expect(await rig.api.conversations.meter({ conversation })).toMatchObject({ isPrepared: true });

  // The first deletion's lapse does not cut the second one's short.
  await rig.api.conversations.delete({ conversation });
  rig.clock.advance(UNDO_LAPSE_MS - 1);
  expect(count(rig, `conversation WHERE state = 'undoable'`)).toBe(1);
  rig.clock.advance(1);
  await expect(rig.api.conversations.undoDelete({ conversation })).rejects.toThrow('too late');
  await rig.api.conversations.delete({ conversation: await rig.seed(1, () => ['xylophone', 'zeppelin']) });
  await rig.restart();
  await expect.poll(() => count(rig, 'conversation')).toBe(0);
  expect(rig.disk()).not.toMatch(/xylophon|last moment/);
});

test('deleting interrupts a job without cancelling it, and an undo finds a half-written reply stopped', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3);
  const job = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation });
  await job.reached;
  rig.sim.hold('turn', { at: 'mid-stream' });
  await rig.api.chat.send({ conversation, text: 'Tell me a long story' });
  await expect.poll(async () => (await rig.messages(conversation)).at(-1)?.text).toContain('You said');
  await rig.api.conversations.delete({ conversation });
  await rig.api.conversations.undoDelete({ conversation });
  await expect.poll(() => attempts(rig).map(({ status }) => status)).toEqual(['interrupted']);
  expect((await rig.rows(conversation)).at(-1)).toMatchObject({
    status: 'stopped',
    text: expect.stringContaining('You said'),
  });
  expect(await rig.say(conversation, 'Hello')).toContain('Hello');
});
