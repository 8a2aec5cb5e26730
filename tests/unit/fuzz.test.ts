import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHooks } from '../../src/main/compaction/hooks/file.ts';
import { citedText } from '../../src/main/history/citations.ts';
import { inputMessage } from '../../src/main/history/items.ts';
import { rankForRecall } from '../../src/main/search/recall.ts';
import { periodsOf } from '../../src/main/search/recall/periods.ts';
import { searchMessages } from '../../src/main/search/search.ts';
import { snippetOf } from '../../src/main/search/snippet.ts';
import { SettingsFile } from '../../src/main/settings/file.ts';
import { toRecord } from '../../src/main/store/entries.ts';
import { openStore } from '../../src/main/store/store.ts';
import { parseConfig } from '../../src/main/tools/mcp/config.ts';
import { exportText } from '../../src/main/transfer/export-file.ts';
import { resolveCitations } from '../../src/main/transfer/formats/chatgpt-citations.ts';
import { readJsonConversation, readRollout } from '../../src/main/transfer/formats/index.ts';
import { splitLines, splitObjects } from '../../src/main/transfer/import/split.ts';
import { NOTHING_PARSED, childrenOf, parse } from '../../src/renderer/markdown/parse.ts';
import { PleatError } from '../../src/shared/errors.ts';
import { parseQuery } from '../../src/shared/query.ts';
import { folder } from '../engine/importing.ts';
import * as samples from './formats-samples.ts';

const options = { seed: 2027, numRuns: Number(process.env.PLEAT_FUZZ_RUNS ?? 300) };
const check = (arbitraries, holds) =>
  fc.assert(
    fc.asyncProperty(...arbitraries, async (...values) => void (await holds(...values))),
    options,
  );

/** Random characters seldom reach past a parser's first rule, so texts are made of its own marks. */
const madeOf = (marks: string) =>
  fc
    .array(
      fc.oneof(
        { weight: 8, arbitrary: fc.constantFrom(' ', ...marks.split(' ')) },
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
      { maxLength: 40, size: 'max' },
    )
    .map((pieces) => pieces.join(''));

const odd = fc.oneof(
  fc.constantFrom(
    undefined,
    null,
    '',
    'n0',
    'n2',
    '__proto__',
    'constructor',
    'toString',
    -1,
    0.5,
    1e300,
    [],
    {},
    [null],
    true,
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A sound value with a few of its parts replaced, by odd values or by others of its parts. */
const mutated = (sample: unknown) =>
  fc.array(fc.tuple(fc.nat(), fc.nat(), odd, fc.boolean()), { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy = structuredClone(sample);
    const placesIn = (value) =>
      value && typeof value === 'object'
        ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
        : [];
    const places = placesIn(copy);
    for (const [to, from, value, isOdd] of changes) {
      const [[target, key], [source, name]] = [places[to % places.length], places[from % places.length]];
      target[key] = structuredClone(isOdd ? value : source[name]);
    }
    return JSON.parse(JSON.stringify(copy));
  });

const chunked = (text: string, size: number) => {
  const bytes = Buffer.from(text);
  return Readable.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    ),
  );
};

test('the splitters give the same pieces wherever the chunks end', async () => {
  const size = fc.integer({ min: 1, max: 9 });
  const tricky = madeOf('{ } [ ] " \\ , : \n é');
  await check(
    [
      fc.array(fc.dictionary(tricky, fc.oneof(tricky, odd), { maxKeys: 2 }), { maxLength: 2 }),
      fc.integer({ min: 7, max: 99 }),
    ],
    async (objects, length) => {
      const pieces = await Array.fromAsync(splitObjects(chunked(JSON.stringify(objects), length)), String);
      expect(pieces).toEqual(objects.map((each) => JSON.stringify(each)));
    },
  );
  await check([tricky, size], async (text, length) => {
    for (const split of [splitObjects, splitLines])
      expect(await Array.fromAsync(split(chunked(text, length)), String)).toEqual(
        await Array.fromAsync(split(chunked(text, 999)), String),
      );
  });
});

function storeWithChat() {
  const store = openStore(folder({}), 'command');
  const { id } = store.conversations.create(1);
  for (const text of ['tide and moon', '潮 or NEAR may'])
    store.entries.add(id, { item: inputMessage('user', text), createdAt: 1 });
  return { store, conversation: id };
}

const { says, item, message } = samples;
const attachment = (name) => ({ type: 'attachment', id: 'id', name, mime: 'image/png', size: 1 });
const files = { attach: async (id, name = id) => attachment(name), put: (_, name) => attachment(name) };
const SAMPLES = {
  ChatGPT: () =>
    samples.chatgpt([
      says(
        'user',
        { content_type: 'multimodal_text', parts: [samples.picture('file_1'), 'Why?'] },
        { create_time: 5, metadata: { attachments: [{ id: 'file_2', name: 'a.txt', size: 1 }] } },
      ),
      says('assistant', { content_type: 'thoughts', thoughts: [{ summary: 'Hm', content: 'So' }] }),
      says('assistant', { content_type: 'code', language: 'python', text: '1' }, { recipient: 'python' }),
      says('tool', { content_type: 'execution_output', text: '1' }),
      says('assistant', 'See \ue200cite\ue201', {
        metadata: {
          content_references: [
            { matched_text: '\ue200cite\ue201', items: [{ url: 'https://example.com', title: 'T' }] },
          ],
        },
      }),
    ]),
  Claude: () => ({
    uuid: 'c',
    name: 'Tides',
    created_at: '2026-03-01T10:00:00Z',
    chat_messages: [
      {
        uuid: 'n0',
        sender: 'human',
        text: 'Why?',
        attachments: [{ file_name: 'a', extracted_content: 'b' }],
        files: [{ file_name: 'p.png' }],
      },
      {
        uuid: 'n2',
        parent_message_uuid: 'n0',
        sender: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hm' },
          { type: 'tool_use', name: 'artifacts', input: { id: 'a', command: 'create', content: 'x', language: 'js' } },
          { type: 'tool_result', name: 'search', content: [{ type: 'text', text: 'ok' }] },
          { type: 'text', text: 'So.', citations: [{ end_index: 2, details: { url: 'https://example.com' } }] },
        ],
      },
    ],
  }),
  Codex: () =>
    samples
      .rollout(
        ...samples.turn('Why?', 'So.'),
        item(message('user', 'Look', { type: 'input_image', image_url: `data:image/png;base64,${samples.PNG}` })),
        item({ type: 'reasoning', summary: [{ text: 'Hm' }], encrypted_content: 'e' }),
        item({ type: 'function_call', call_id: 'c', name: 'shell', arguments: '{}' }),
        item({ type: 'function_call_output', call_id: 'c', output: 'ok' }),
        samples.compacted('Summary', message('user', 'Why?'), { type: 'compaction', encrypted_content: 'e' }),
        samples.event({ type: 'thread_rolled_back', num_turns: 1 }),
      )
      .map((line) => JSON.parse(line)),
  Pleat() {
    const { store, conversation } = storeWithChat();
    const sample = JSON.parse([...exportText(store, conversation, 'json')].join(''));
    store.close();
    return sample;
  },
};

test.each(Object.keys(SAMPLES))('a mangled %s export is a sound tree, or is refused with a reason', async (name) => {
  let read = 0;
  await check([mutated(SAMPLES[name]())], async (value) => {
    const reading =
      name === 'Codex'
        ? readRollout(Readable.from(value.map((line) => JSON.stringify(line))), files)
        : readJsonConversation(value, files);
    const conversation = await reading.catch((error) =>
      error instanceof PleatError ? undefined : Promise.reject(error),
    );
    if (!conversation) return;
    read++;
    const seen = new Set([null]);
    for (const entry of conversation.entries) {
      expect([seen.has(entry.parent), seen.has(entry.source)]).toEqual([true, false]);
      expect([entry.createdAt, toRecord(entry).tokens].every(Number.isSafeInteger)).toBe(true);
      seen.add(entry.source);
    }
    expect(
      [conversation.head, ...conversation.checkpoints.map(({ anchor }) => anchor)].filter((each) => !seen.has(each)),
    ).toEqual([]);
  });
  expect(read, 'some stay readable').toBeGreaterThan(0);
});

test('any text is a query for search and for recall', async () => {
  const { store, conversation } = storeWithChat();
  await check(
    [madeOf('" “ * ( ) ^ - + : { } AND OR NOT NEAR tide moon 潮 \0 \ud800 \u0301 ↔ ❤️ \' % \\')],
    async (query) => {
      for (const { text } of searchMessages(store, { query, limit: 5 }))
        expect(snippetOf(text, parseQuery(query)).join('')).toBe(text);
      expect((await rankForRecall(store, { conversation, query, limit: 5 })).length).toBeLessThanOrEqual(2);
    },
  );
  store.close();
});

test('any dates in a query are periods that run forwards', async () => {
  const now = Date.UTC(2027, 0, 4);
  const words = `may march 0 31 99 1999 2026 0000 - / 年 月 th of , last this yesterday ${'9'.repeat(20)}`;
  const ago = fc.tuple(madeOf(words), fc.constantFrom('', ' days ago', ' years ago')).map((parts) => parts.join(''));
  await check([ago], (query) => {
    for (const [start, end] of periodsOf(query, [0, now], now)) expect(start).toBeLessThan(end);
  });
});

test('any Markdown can be streamed, and ends as if it had come whole', async () => {
  const marks = '* ** _ ~~ ` ``` $ $$ \\( \\) \\[ \\] \\ [ ] ( ) ![ ]: | --- = > # - 1. < \n \n\n \r\n \t a x^2 5';
  const outline = ({ blocks, links }) =>
    blocks.map((block) => [block.type, childrenOf(block.tokens ?? [], links).map(({ type }) => type)]);
  await check([madeOf(marks), fc.integer({ min: 1, max: 7 })], (text, step) => {
    let parsed = NOTHING_PARSED;
    for (let end = 0; end < text.length; end += step) outline((parsed = parse(text.slice(0, end), true, parsed)));
    expect(outline(parse(text, false, parsed))).toEqual(outline(parse(text, false)));
  });
});

test('citations at any offsets leave the words whole', async () => {
  const citation = { type: 'url_citation', url: 'https://example.com/a', title: 'A', start_index: 2, end_index: 5 };
  await check(
    [
      madeOf('a b 😀 \n').filter((text) => !/[([]/.test(text)),
      mutated([citation, { ...citation, start_index: 0, end_index: 9 }]),
    ],
    (text, annotations) => {
      const cited = citedText({
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text, annotations }],
      });
      expect(cited.text.replace(/\[\[\d\]\]\(.*?\)| /g, '')).toBe(text.replaceAll(' ', ''));
    },
  );
  const metadata = {
    content_references: [{ matched_text: '\ue200cite\ue201', alt: 'A' }],
    citations: [{ start_ix: 0, metadata: citation }],
  };
  await check(
    [madeOf('\ue200 \ue201 \ue202 \ue203 cite entity ["a","b"] [ 【 † 】 a'), mutated(metadata)],
    (text, fields) => expect(resolveCitations(text, fields)).not.toMatch(/[\ue200-\ue206]/),
  );
});

test('a mangled settings, hooks or MCP file is read, or its mistake is named', async () => {
  const dataFolder = folder({});
  const path = join(dataFolder, 'settings.json');
  const sample = {
    model: 'm',
    contextWindow: 50_000,
    compaction: { strategy: 'auto', ahead: true },
    hooks: { PreCompact: [{ matcher: 'auto', hooks: [{ type: 'command', command: 'a(', timeout: 1 }] }] },
    mcpServers: { a: { command: 'c', args: ['a'], env: { A: 'b' } }, b: { url: 'https://example.com', headers: {} } },
  };
  await check([mutated(sample), fc.option(fc.nat(300), { nil: undefined })], (value, cut) => {
    const bytes = Buffer.from(JSON.stringify(value).slice(0, cut));
    writeFileSync(path, bytes);
    expect(new SettingsFile(dataFolder, () => {}).read().problem?.detail ?? '').not.toMatch(
      /Cannot read|not a function/,
    );
    for (const read of [() => readHooks(path), () => parseConfig(bytes)]) {
      try {
        read();
      } catch (error) {
        expect(['Error', 'SyntaxError']).toContain(error.name);
      }
    }
  });
});
