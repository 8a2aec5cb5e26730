import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { attachmentsOf, textOf } from '../../src/main/history/items.ts';
import { note } from '../../src/main/history/notes.ts';
import { isRolloutRecord, readJsonConversation, readRollout } from '../../src/main/transfer/formats/index.ts';
import { PNG, chatgpt, compacted, event, item, message, picture, rollout, says, turn } from './formats-samples.ts';

const stored = (id, name, size = 1) => ({ type: 'attachment' as const, id, name, mime: 'image/png', size });
const files = {
  attach: async (id, name = id) => (id.includes('held') ? stored(id, name) : undefined),
  put: (bytes, name) => stored('inline', name, bytes.length),
};
const read = (value) => readJsonConversation(value, files);
const readLines = (lines) => readRollout(Readable.from(lines), files);
const outline = ({ entries }) => entries.map(({ item }) => `${item.label ?? item.role ?? item.type}|${textOf(item)}`);
const links = ({ entries }) => entries.map(({ parent, source }) => `${parent}>${source}`).join(' ');
const filesOf = ({ entries }) => entries.flatMap(({ item }) => attachmentsOf(item)).map(({ id, name }) => [id, name]);

test('other JSON is no format, and a broken conversation names its cause', async () => {
  for (const value of [null, 3, [], { title: 'x' }, { id: 'user', email: 'a@example.com' }]) {
    expect(await read(value)).toBeUndefined();
    expect(isRolloutRecord(value)).toBe(false);
  }
  await expect(read({ title: 'x', mapping: null })).rejects.toThrow('messages are missing');
  await expect(read({ mapping: { r: {}, a: { parent: 'b' }, b: { parent: 'a' } } })).rejects.toThrow('cycle');
  await expect(read({ chat_messages: [{ uuid: 'a', parent_message_uuid: 'a' }] })).rejects.toThrow('cycle');
});

test.each([true, false])('C1: hidden nodes go and branch points stay (children listed: %s)', async (isListed) => {
  const hidden = { metadata: { is_visually_hidden_from_conversation: true } };
  const node = (parent, children, message) => ({ parent, message, ...(isListed && { children }) });
  const conversation = await read({
    title: null,
    current_node: 'tail',
    mapping: {
      second: node('question', ['tail'], says('assistant', 'Two', { create_time: 30 })),
      root: node(null, ['question'], null),
      question: node('root', ['blank', 'second', 'dead'], says('user', ' Why  tides?', { create_time: 10 })),
      blank: node('question', ['first'], says('assistant', '', { create_time: 20 })),
      first: node('blank', [], says('assistant', 'One', { create_time: 40, metadata: { model_slug: 'o3' } })),
      dead: node('question', [], says('user', 'secret', hidden)),
      tail: node('second', [], says('tool', 'secret', hidden)),
    },
  });
  expect(links(conversation)).toBe('null>question question>first question>second');
  expect(conversation).toMatchObject({ title: 'Why tides?', head: 'second', createdAt: 10_000, warnings: [] });
  expect(conversation.entries[1]).toMatchObject({ model: 'o3', createdAt: 40_000 });
});

test('a very long conversation does not exhaust the stack', async () => {
  expect((await read(chatgpt(Array(50_000).fill(says('user', 'x'))))).entries).toHaveLength(50_000);
});

test('ChatGPT content of every kind is kept', async () => {
  const parts = (...parts) => ({ content_type: 'multimodal_text', parts });
  const uploads = [
    { id: 'held-1', name: 'pier.png' },
    { id: 'gone', name: 'table.pdf' },
  ];
  const canvas = JSON.stringify({ name: 'Notes', type: 'document', content: '# Tides' });
  const conversation = await read(
    chatgpt([
      says('user', parts(picture('held-1'), 'Look'), { metadata: { attachments: uploads } }),
      says('user', parts({ content_type: 'audio_transcription', text: 'Hi' }, { content_type: 'audio_asset_pointer' })),
      says('assistant', { content_type: 'thoughts', thoughts: [{ summary: 'Plan', content: 'Add' }] }),
      says('assistant', { content_type: 'code', text: '1+1' }, { recipient: 'python' }),
      says('tool', { content_type: 'execution_output', text: '2' }),
      says('tool', { content_type: 'tether_quote', title: 'Moon', text: 'It pulls' }),
      says('assistant', canvas, { recipient: 'canmore.create_textdoc' }),
      says('tool', parts(picture('held-2', { metadata: { dalle: { prompt: 'A wave' } } }))),
      says('assistant', { content_type: 'hologram' }),
    ]),
  );
  expect(outline(conversation)).toEqual([
    'user|Look',
    'user|Hi',
    'reasoning|**Plan**\n\nAdd',
    'Ran Python|1+1',
    'Output|2',
    'Read: Moon|It pulls',
    'Canvas: Notes|# Tides',
    'Generated an image|A wave',
    'Unknown content: hologram|{\n  "content_type": "hologram"\n}',
  ]);
  expect(filesOf(conversation)).toEqual([
    ['held-1', 'pier.png'],
    [null, 'table.pdf'],
    ['held-2', 'held-2'],
  ]);
});

const CITE = '\ue200cite\ue202turn0search1\ue201';
test.each([
  [
    `\ue203High.\ue204 ${CITE}`,
    { content_references: [{ matched_text: CITE, alt: '([A](https://a.example))' }] },
    'High. ([A](https://a.example))',
  ],
  [`High ${CITE}. Low \ue200cite\ue202tu`, {}, 'High. Low'],
  ['In \ue200entity\ue202["city","Brest"]\ue201.', {}, 'In Brest.'],
  [
    '🌊🌊【1†a】 b【2†b】',
    { citations: [{ start_ix: 2, metadata: { title: '[A]', url: 'https://a.example/(1)' } }] },
    '🌊🌊 ([\\[A\\]](https://a.example/%281%29)) b',
  ],
  ['【注意】 †', {}, '【注意】 †'],
])('citations become links or go: %j', async (text, metadata, shown) => {
  expect(outline(await read(chatgpt([says('assistant', text, { metadata })])))).toEqual([`assistant|${shown}`]);
});

test('a Claude reply stays one message, after its thinking, tools and artifacts', async () => {
  const artifact = (input) => ({ type: 'tool_use', name: 'artifacts', input: { id: 'a', ...input } });
  const old =
    ' Here.\n<antThinking>Hm</antThinking>\n<antArtifact identifier="a" type="text/html" title="Page">\n<p>\n</antArtifact>\nDone.';
  const conversation = await read({
    uuid: 'c',
    current_leaf_message_uuid: 'old',
    chat_messages: [
      {
        uuid: 'q',
        sender: 'human',
        text: 'Go',
        attachments: [{ file_name: 'a.pdf', extracted_content: 'Text' }],
        files: [{ file_name: 'b.png' }],
      },
      { uuid: 'old', sender: 'assistant', text: old, content: null, parent_message_uuid: 'q' },
      {
        uuid: 'new',
        sender: 'assistant',
        parent_message_uuid: 'q',
        content: [
          { type: 'thinking', thinking: 'So' },
          { type: 'text', text: 'First.' },
          artifact({ command: 'update', old_str: '<p>', new_str: '<b>' }),
          { type: 'tool_result', name: 'artifacts', content: [{ text: 'OK' }] },
          artifact({ command: 'rewrite', content: '<i>' }),
          { type: 'tool_result', name: 'repl', is_error: true, content: [{ text: 'No' }] },
          { type: 'text', text: 'Last.' },
        ],
      },
    ],
  });
  expect(outline(conversation)).toEqual([
    'user|Go',
    'reasoning|Hm',
    'Artifact: Page|<p>',
    'assistant|Here.\n\nDone.',
    'reasoning|So',
    'Edited artifact: Page|- <p>\n+ <b>',
    'Artifact: Page|<i>',
    'Error from repl|No',
    'assistant|First.\n\nLast.',
  ]);
  expect(conversation.head).toBe('old#2');
  expect(conversation.entries[4]).toMatchObject({ parent: 'q', identity: 'unknown' });
  expect(conversation.entries[6].item).toMatchObject({ language: 'html' });
  expect(attachmentsOf(conversation.entries[0].item)).toMatchObject([
    { name: 'a.pdf.txt', text: 'Text' },
    { id: null },
  ]);
});

const ENVIRONMENT = message('user', '<environment_context>/repo</environment_context>');
const typed = (text) =>
  event({ type: 'item_completed', item: { type: 'UserMessage', content: [{ type: 'text', text }] } });

test('only the user’s own words in a rollout are their messages', async () => {
  const image = { type: 'input_image', image_url: `data:image/png;base64,${PNG}` };
  const conversation = await readLines(
    rollout(
      item(message('developer', 'Rules')),
      item(message('user', 'Unwrapped context')),
      item(message('user', 'Fix it', image)),
      event({ type: 'user_message', message: 'Fix it' }),
      item(message('user', 'A skill')),
      item({ type: 'function_call', name: 'shell', arguments: '{"command":["bash","-lc","ls -a"]}' }),
      item({ type: 'function_call_output', output: '{"output":"a.txt","metadata":{}}' }),
      typed('<my_tag>x</my_tag>'),
      item(message('user', '<my_tag>x</my_tag>')),
      item({ type: 'teleport' }),
      item(ENVIRONMENT),
      item(message('user', 'No event yet')),
    ),
  );
  expect(outline(conversation)).toEqual([
    'Added by Codex|Rules',
    'Added by Codex|Unwrapped context',
    'user|Fix it',
    'Added by Codex|A skill',
    'Ran a command|ls -a',
    'Output|a.txt',
    'user|<my_tag>x</my_tag>',
    'Unknown content: teleport|{\n  "type": "teleport"\n}',
    'Added by Codex: environment context|<environment_context>/repo</environment_context>',
    'user|No event yet',
  ]);
  expect(conversation.entries[0].item).toMatchObject({ author: null });
  expect(conversation).toMatchObject({ source: 'codex:thread', title: 'Fix it' });
  expect(filesOf(conversation)).toEqual([['inline', 'Image.png']]);
});

test('the earliest rollouts have bare items', async () => {
  const records = [
    { id: 'early', timestamp: '2025-08-01T10:00:00Z', instructions: null },
    { record_type: 'state' },
    ENVIRONMENT,
    message('user', 'Hi'),
  ];
  expect(isRolloutRecord(records[0])).toBe(true);
  expect(await readLines(records.map((record) => JSON.stringify(record)))).toMatchObject({
    source: 'codex:early',
    title: 'Hi',
  });
});

test('compactions chain along their branch, and a rollback forks it', async () => {
  const summary = 'Another language model started to solve this problem:\nSo far';
  const lines = rollout(
    ...turn('One', '1'),
    compacted('', message('user', 'One'), { type: 'compaction', encrypted_content: 'sealed' }),
    ...turn('Two', '2'),
    compacted(''),
    event({ type: 'thread_rolled_back', num_turns: 1 }),
    ...turn('Three', '3'),
    compacted(summary, message('developer', 'Rules'), ENVIRONMENT, message('user', 'Three'), message('user', summary)),
  );
  const conversation = await readLines(lines);
  expect(links(conversation)).toBe('null>1 1>3 3>5 5>7 3>10 10>12');
  expect(conversation.checkpoints).toMatchObject([
    {
      source: '4',
      anchor: '3',
      previous: null,
      identity: 'unknown',
      items: [{ role: 'user' }, { type: 'compaction' }],
    },
    { anchor: '7', previous: '4', identity: 'unknown' },
    { anchor: '12', previous: '4', identity: null, items: [message('user', 'Three'), note('summary', 'So far')] },
  ]);
  // Wherever an earlier import stopped, it made the same entries.
  for (let length = 1; length < lines.length; length++) {
    const { entries } = await readLines(lines.slice(0, length));
    expect(entries).toEqual(conversation.entries.slice(0, entries.length));
  }
});

test('blank lines change nothing, a cut last line warns, and a broken one is named', async () => {
  const lines = rollout(...turn('One', '1'));
  const clean = await readLines(lines);
  expect(await readLines(lines.flatMap((line) => ['', `${line}\r`]))).toEqual(clean);
  expect(await readLines([...lines, '{"time', ''])).toEqual({
    ...clean,
    warnings: [expect.stringContaining('cut short')],
  });
  await expect(readLines(lines.toSpliced(2, 0, '{"time'))).rejects.toThrow('Line 3');
});
