import { expect, test } from 'vitest';
import { citedText } from '../../src/main/history/citations.ts';
import { exportMarkdown } from '../../src/main/transfer/export-markdown.ts';
import { outline, startRig } from './rig.ts';

const pages = [
  { title: 'Tides [2027]', url: 'https://example.com/tides_(sea)' },
  { title: 'Moon', url: 'https://example.org/moon' },
];
const SEARCH = { text: '🌊 High at noon.', search: { query: 'tides', pages } };
const CITED = '🌊 High at noon. [[1]](https://example.com/tides_%28sea%29) [[2]](https://example.org/moon)';

test.for(['api-key', 'codex', 'chatgpt'] as const)(
  'a search under %s is shown, cited, replayed and compacted',
  async (account) => {
    const rig = await startRig({ account });
    const conversation = await rig.create();
    const last = () => rig.sim.requests.at(-1)!;
    await rig.say(conversation, 'Hello '.repeat(1200));
    expect(last().body.tools).toBeUndefined();

    await rig.api.conversations.update({ conversation, changes: { searchesWeb: true } });
    rig.sim.script('turn', SEARCH);
    expect(await rig.say(conversation, 'When is high tide?')).toBe(CITED);
    expect((await rig.rows(conversation)).slice(-2)).toMatchObject([
      { kind: 'tool', tool: { state: 'done', search: 'Searched the web for “tides”' } },
      { citations: pages },
    ]);
    expect([...exportMarkdown(rig.store, conversation)].join('')).toContain(
      `**Searched the web for “tides”**\n\n${CITED}\n\n**Sources**\n\n1. [Tides \\[2027\\]](https://example.com/tides_%28sea%29)\n2. [Moon]`,
    );

    const meter = await rig.api.conversations.meter({ conversation });
    await rig.say(conversation, 'Thanks');
    expect(Math.abs(meter.instructions + meter.turns - last().inputTokens)).toBeLessThan(100);
    expect(outline(last()).slice(-5, -2)).toEqual(['user: When is high tide?', 'reasoning', 'web_search_call']);
    expect(last().body.input.find(({ type }) => type === 'web_search_call')).toEqual({
      type: 'web_search_call',
      status: 'completed',
      action: expect.objectContaining({ type: 'search' }),
    });
    const { points } = await rig.api.analytics.overview({ conversation });
    expect(Math.max(...points.map(({ most }) => most))).toBeLessThan(3000);
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
    expect(await rig.say(conversation, 'More')).toBe('You said: More');
  },
);

test('a stopped search, another account and a model without search all leave requests well formed', async () => {
  const rig = await startRig();
  const conversation = await rig.create({ searchesWeb: true });
  const last = () => rig.sim.requests.at(-1)!;
  const local = await rig.create({ searchesWeb: true, model: 'local-model' });
  const held = rig.sim.hold('turn', { at: 'mid-stream', reply: SEARCH });
  await rig.api.chat.send({ conversation, text: 'First' });
  await held.reached;
  await expect.poll(async () => (await rig.rows(conversation)).at(-1)).toMatchObject({ tool: { state: 'running' } });
  await rig.api.chat.stop({ conversation });
  expect((await rig.rows(conversation)).at(-1)).toMatchObject({ tool: { state: 'interrupted' } });
  await rig.say(conversation, 'Search for tides');
  expect(outline(last())).toEqual(['user: First', 'user: Search for tides']);

  await rig.api.conversations.update({ conversation, changes: { account: (await rig.signIn()).id } });
  await rig.say(conversation, 'Go on');
  expect(outline(last()).filter((item) => !item?.includes(':'))).toEqual([]);

  expect((await rig.api.conversations.meter({ conversation: local })).canSearchWeb).toBe(false);
  await rig.say(local, 'Search for tides');
  expect(last().body.tools).toBeUndefined();
});

test('a citation keeps the words that it spans, numbers a page once, and links only to the web', () => {
  const cite = (url: string, start_index: number, end_index: number) => ({
    type: 'url_citation',
    url,
    title: '',
    start_index,
    end_index,
  });
  const annotations = [
    cite('https://a.example/', 5, 99),
    cite('file:///a', 0, 2),
    cite('https://a.example/', 0, 4),
    null,
  ];
  expect(
    citedText({
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'Yes! No.', annotations }],
    }),
  ).toEqual({
    text: 'Yes! [[1]](https://a.example/) No. [[1]](https://a.example/)',
    citations: [{ title: 'a.example', url: 'https://a.example/' }],
  });
});
