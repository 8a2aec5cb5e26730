import { expect, test } from 'vitest';
import { NOT_AHEAD, WINDOW, kinds, seedShare, words } from './lifecycle.ts';
import { outline, startRig } from './rig.ts';

const clockTool = { name: 'time', description: 'Tells the time.', parameters: { type: 'object' }, run: () => 'noon' };

test.each(['api-key', 'codex', 'chatgpt'] as const)(
  'D4: the inspector shows what is sent, under %s',
  async (account) => {
    const rig = await startRig({ account, tools: [clockTool], settings: { instructions: 'Be kind' } });
    const conversation = await rig.seed(3, (turn) => [`question ${turn}`, words(700)]);
    const { checkpoint } = await rig.compact(conversation);
    rig.sim.script('turn', { toolCall: { name: 'time', arguments: {} } });
    await rig.say(conversation, 'What time is it?');
    await rig.api.pins.saveNote({ conversation, text: 'Use metric units' });

    const query = { conversation, draft: ' And tomorrow?\n' };
    const { sections, tokens, first } = await rig.api.inspector.request(query);
    const parts = await rig.api.inspector.parts({ ...query, first: 0, limit: 100 });
    const texts = await Promise.all(parts.map(({ index }) => rig.api.inspector.text({ ...query, index })));
    const shown = JSON.parse(await rig.api.inspector.body(query));
    await rig.say(conversation, query.draft);
    const { body } = rig.sim.requests.at(-1);

    expect(shown).toEqual(body);
    expect(first).toBeNull();
    expect(sections.map(({ kind }) => kind).join()).toBe('instructions,tools,kept,encrypted,initial,turns,pins,draft');
    expect(parts.reduce((sum, part) => sum + part.tokens, 0)).toBeCloseTo(tokens, -1);
    const unreadable = expect.stringContaining('unreadable');
    expect([texts[0], JSON.parse(texts[1]), ...texts.slice(2)]).toEqual([
      body.instructions,
      body.tools,
      ...body.input.map((item) =>
        item.encrypted_content ? unreadable : (item.arguments ?? item.output ?? item.content[0].text),
      ),
    ]);
    const bytes = body.input.find((item) => item.type === 'compaction').encrypted_content.length;
    expect(parts.find((part) => part.isEncrypted).preview).toMatch(/messages 1 to 6 · \d+ (bytes|kB)/);
    const report = await rig.api.inspector.checkpoint({ conversation, checkpoint });
    expect(report).toMatchObject({ messages: 6, keptMessages: 3, encryptedBytes: bytes, summary: null });
  },
);

test('the estimate counts the cache for 30 minutes, and warns of a compaction that the draft brings on', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.7);
  const look = (draft = '') => rig.api.inspector.request({ conversation, draft });
  expect((await look()).cache).toBeNull();
  await rig.say(conversation, 'hello');
  const warm = await look();
  expect(warm.cache.tokens).toBe(rig.sim.requests.at(-1).inputTokens);
  expect(warm.cost.warm).toBeLessThan(warm.cost.cold / 4);
  await rig.api.conversations.update({ conversation, changes: { instructions: 'Answer in verse.' } });
  expect((await look()).cache).toBeNull();
  await rig.api.conversations.update({ conversation, changes: { instructions: null } });
  expect((await look()).cache).toEqual(warm.cache);
  rig.clock.advance(30 * 60_000);
  expect(await look()).toMatchObject({ cache: null, cost: { warm: warm.cost.cold }, first: null });

  const draft = words(WINDOW * 0.22);
  expect((await look(draft)).first).toBe('compaction');
  await rig.say(conversation, draft);
  expect(kinds(rig)).toEqual(['turn', 'v1', 'turn']);
});

test('a new pin keeps the cache warm, and removing one that was sent does not', async () => {
  const rig = await startRig({ window: WINDOW, settings: NOT_AHEAD });
  const conversation = await seedShare(rig, 0.5);
  const cache = async () => (await rig.api.inspector.request({ conversation })).cache;
  await rig.say(conversation, 'hello');
  await rig.api.pins.saveNote({ conversation, text: 'Use cubits' });
  expect(await cache()).not.toBeNull();
  await rig.say(conversation, 'again');
  expect(await cache()).not.toBeNull();
  await rig.api.pins.remove({ conversation, pin: rig.store.pins.list(conversation)[0].id });
  expect(await cache()).toBeNull();
});

test('a conversation far over the window is listed only from its end', async () => {
  const rig = await startRig({ window: WINDOW });
  const conversation = await seedShare(rig, 20);
  const { sections, tokens, unlistedTokens } = await rig.api.inspector.request({ conversation });
  expect(sections.reduce((sum, { count }) => sum + count, 0)).toBeLessThan(70);
  expect(sections.reduce((sum, section) => sum + section.tokens, unlistedTokens)).toBeCloseTo(tokens, -1);
  await expect(rig.api.inspector.body({ conversation })).rejects.toThrow('too far over the window');
});

test.each([false, true])(
  'D5: a fresh start sends its preview and nothing else (recall: %s)',
  async (recallsPastFresh) => {
    const rig = await startRig({ settings: { instructions: 'Be kind' } });
    const conversation = await rig.seed(2);
    await rig.api.pins.add({ conversation, entry: (await rig.messages(conversation))[0].id });
    await rig.compact(conversation);
    const state = async () => [rig.history(conversation), await rig.api.conversations.get({ conversation })];
    const before = await state();
    const preview = await rig.api.inspector.body({ conversation, draft: 'hello', fresh: { recallsPastFresh } });
    expect(await state()).toEqual(before);

    await rig.api.conversations.update({ conversation, changes: { recallsPastFresh } });
    await rig.compact(conversation, { strategy: 'fresh' });
    await rig.say(conversation, 'hello');
    expect(rig.sim.requests.at(-1).body).toEqual(JSON.parse(preview));
    expect(outline(rig.sim.requests.at(-1))).toEqual([expect.stringMatching(/Pinned.*question 1$/s), 'user: hello']);
  },
);

test('the range that is marked is the one that the job folds, also on a second try', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3);
  const [first, , second] = await rig.messages(conversation);
  await rig.compact(conversation, { upTo: first.id });
  expect(await rig.api.compaction.plan({ conversation, upTo: first.id })).toBeNull();
  const range = await rig.api.compaction.plan({ conversation, upTo: second.id });
  expect(range).toEqual({ firstDepth: 2, lastDepth: 3 });
  rig.sim.script('v1', { compactionItems: 0 });
  expect(await rig.compact(conversation, { upTo: second.id })).toMatchObject({ status: 'failed', range });
  await rig.api.compaction.retry({ conversation });
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done', range });
});
