import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { assistantMessage, inputMessage, toolOutput } from '../../src/main/history/items.ts';
import type { Store } from '../../src/main/store/store.ts';
import { exportText, writeExport } from '../../src/main/transfer/export-file.ts';
import { readPleatConversation } from '../../src/main/transfer/formats/pleat.ts';
import { type Rig, startRig } from './rig.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const ALL = { conversation: null, format: 'json' } as const;

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom('\u2028"]},\r\n', '\0', '\ufeffé', '```'),
);
const step = fc.record({
  kind: fc.constantFrom('user', 'image', 'assistant', 'reasoning', 'tool', 'foreign', 'checkpoint', 'floor', 'head'),
  text,
  pick: fc.nat(20),
  isBranch: fc.boolean(),
});
const plan = fc.record({
  title: fc.oneof(
    fc.constantFrom('Same', 'same', '../../up', 'CON', '.hidden', '折'.repeat(150)),
    fc.string({ unit: 'grapheme', minLength: 1 }).map((title) => `T${title}T`),
  ),
  instructions: fc.option(text),
  effort: fc.constantFrom(null, 'high' as const),
  verbosity: fc.constantFrom(null, 'low' as const),
  serviceTier: fc.constantFrom(null, 'flex' as const),
  transcriptMode: fc.constantFrom('expanded' as const, 'placeholder' as const),
  recallsPastFresh: fc.boolean(),
  searchesWeb: fc.boolean(),
  steps: fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }),
});

function build(store: Store, { steps, ...options }, createdAt: number) {
  const { id } = store.conversations.create(createdAt, options);
  store.conversations.claimTitle(id);
  const ids = [store.entries.add(id, { item: inputMessage('user', 'Hello'), createdAt })];
  let previous: number | null = null;
  for (const { kind, text, pick, isBranch } of steps) {
    const picked = ids[pick % ids.length];
    const add = (item, fields = {}) =>
      ids.push(
        store.entries.add(id, { item, createdAt: createdAt - pick, parent: isBranch ? picked : undefined, ...fields }),
      );
    const bytes = Buffer.concat([PNG, Buffer.of(pick % 3)]);
    const image = () => ({
      type: 'attachment',
      id: store.attachments.put(bytes, 1),
      name: text,
      mime: 'image/png',
      size: bytes.length,
    });
    if (kind === 'user') add(inputMessage('user', text));
    if (kind === 'image') add({ type: 'message', role: 'user', content: [image()] });
    if (kind === 'assistant')
      add(assistantMessage(text), { model: 'gpt-x', status: ['done', 'stopped', 'failed'][pick % 3] });
    if (kind === 'reasoning') add({ type: 'reasoning', summary: [], encrypted_content: text }, { identity: 'someone' });
    if (kind === 'foreign') add({ type: 'foreign', label: 'Ran Python', text, author: 'tool', attachments: [image()] });
    if (kind === 'tool') {
      add(
        { type: 'web_search_call', status: 'completed', action: { type: 'search', queries: [text] } },
        { identity: 'someone' },
      );
      const call = `call_${ids.length}`;
      add({ type: 'function_call', call_id: call, name: 'recall', arguments: '{}' });
      add(toolOutput(call, text), { parent: undefined });
    }
    if (kind === 'floor') store.conversations.setReasoningFloor(id, picked);
    if (kind === 'head') store.branches.moveHead(id, picked);
    if (kind !== 'checkpoint') continue;
    previous = store.checkpoints.add(id, {
      anchor: picked,
      previous,
      windowNumber: pick,
      inputHash: `hash${pick}`,
      madeBy: isBranch ? 'a key' : null,
      isMidTurn: pick % 2 === 0,
      textOffset: pick,
      cuts: { skippedMessages: pick },
      state: (['applied', 'applied', 'undone', 'rejected'] as const)[pick % 4],
      model: 'gpt-y',
      tokensBefore: 900 + pick,
      tokensAfter: pick,
      createdAt,
      ...(isBranch
        ? { strategy: 'v1', identity: 'someone', items: [{ type: 'compaction', encrypted_content: text }] }
        : { strategy: 'summary', identity: null, items: [inputMessage('user', `Summary ${text}`)] }),
    });
  }
  return id;
}

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'pleat-export-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const textOf = (store: Store, id: string, format: 'json' | 'markdown' = 'json') =>
  [...exportText(store, id, format)].join('');
const idsOf = ({ store }: Rig) => store.conversations.overview().map(({ id }) => id);
const everything = (rig: Rig) => idsOf(rig).map((id) => JSON.parse(textOf(rig.store, id)));

async function importInto(rig: Rig, path: string) {
  return (await Array.fromAsync(await rig.api.imports.run({ paths: [path] }))).at(-1);
}

test.each(['zip', 'files'])('export then import changes nothing, as %s', { timeout: 30_000 }, async (form) => {
  const [from, to, folder] = [await startRig(), await startRig(), scratch()];
  const plans = await fc.sample(plan, { seed: form.length, numRuns: 40 });
  from.store.write(() => plans.forEach((each, index) => build(from.store, each, from.clock.now() - index * 1000)));
  if (form === 'zip') await writeExport(from.store, ALL, join(folder, 'all.zip'));
  else for (const id of idsOf(from)) writeFileSync(join(folder, `${id}.json`), textOf(from.store, id));
  const before = everything(from);

  expect(await importInto(to, folder)).toMatchObject({ added: 40, skipped: [], warnings: [] });
  expect(everything(to)).toEqual(before);
  for (const rig of [from, to]) {
    expect(await importInto(rig, folder)).toMatchObject({ added: 0, updated: 0, unchanged: 40, messages: 0 });
    expect(everything(rig)).toEqual(before);
    for (const id of idsOf(rig).slice(0, 10)) await rig.say(id, 'Next');
  }
  const sent = ({ sim }: Rig) =>
    sim.requests.filter(({ body }) => body?.input).map(({ body }) => [body.instructions, body.input]);
  expect(sent(to)).toHaveLength(10);
  expect(sent(to)).toEqual(sent(from));
});

test('an export has the originals and no secret, and a failed one leaves the earlier file', async () => {
  const [rig, folder] = [await startRig(), scratch()];
  const conversation = await rig.seed(3);
  await rig.say(conversation, 'Remember this');
  await rig.compact(conversation);
  const item = {
    type: 'foreign',
    label: 'Ran Python',
    text: 'print("```")',
    language: 'python',
    author: 'tool',
  } as const;
  rig.store.entries.add(conversation, { item, createdAt: 1 });
  const markdown = textOf(rig.store, conversation, 'markdown');
  expect(markdown).toMatch(
    /question 1[^]*8 messages compacted[^]*\*\*Ran Python\*\*\n\n````python\nprint\("```"\)\n````/,
  );
  expect(markdown + textOf(rig.store, conversation)).not.toContain(rig.sim.apiKey);

  const path = join(folder, 'all.zip');
  writeFileSync(path, 'earlier');
  await expect(writeExport(rig.store, ALL, path, AbortSignal.abort())).rejects.toThrow('aborted');
  await expect(writeExport(rig.store, ALL, join(folder, 'none/all.zip'))).rejects.toThrow('could not write');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['all.zip'], 'earlier']);
});

test('the reader refuses what Pleat would not have written, and names the place', async () => {
  const rig = await startRig();
  const file = textOf(rig.store, await rig.seed(1));
  const read = (change) => {
    const value = JSON.parse(file);
    change(value, value.entries[0]);
    return readPleatConversation(value, { attach: async () => undefined, put: () => expect.unreachable() });
  };
  const remote = { type: 'input_image', image_url: 'https://example.invalid/a.png', detail: 'auto' };
  const cases: [string, (value, first) => unknown][] = [
    ['a newer Pleat', (value) => (value.version = 2)],
    ['entries.0.item.role', (_, first) => (first.item.role = 'developer')],
    ['entries.0.item.type', (_, first) => (first.item = { type: 'compaction', encrypted_content: 'x' })],
    ['image_url', (_, first) => (first.item.content = [remote])],
    ['entries.0.status', (_, first) => (first.status = 'streaming')],
    ['entries.0.parent', (value, first) => (first.parent = value.head)],
    ['entries.2.id', (value, first) => value.entries.push(first)],
    ['"head"', (value) => (value.head = 'elsewhere')],
  ];
  for (const [words, change] of cases) await expect(read(change)).rejects.toThrow(words);

  const part = { type: 'attachment', id: 'a'.repeat(64), name: 'a.png', mime: 'image/png', size: 1 };
  expect(await read((_, first) => (first.item.content = [part]))).toMatchObject({
    entries: [{ item: { content: [{ id: null, name: 'a.png' }] } }, {}],
    warnings: ['The export lacks 1 attached file.'],
  });
});
