import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { search } from '../../src/main/search/search.ts';
import { Searcher } from '../../src/main/search/searcher.ts';
import { wordsOf } from '../../src/shared/words.ts';
import { type Rig, startRig } from './rig.ts';

const show = ({ snippet }) => snippet.map((text, index) => (index % 2 ? `[${text}]` : text)).join('');
const find = async (rig: Rig, query: string, options = {}) =>
  (await rig.api.search.find({ query, limit: 50, ...options })).hits;
const shown = async (rig: Rig, query: string, options = {}) => (await find(rig, query, options)).map(show);
const add = (rig: Rig, conversation: string, text: string, fields = {}) =>
  rig.store.entries.add(conversation, { item: inputMessage('user', text), createdAt: 1, ...fields });

test('D6: short Chinese words, and a Latin word among them, are found, compacted or not', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(1, () => ['我在北京用Python写代码', '京都的猫很多']);
  await rig.compact(conversation);
  add(rig, conversation, '北方的猫去了北京');
  const marked = async (query) => (await find(rig, query)).map((hit) => `${show(hit)} ${hit.isCompacted}`).sort();
  expect(await marked('猫')).toEqual(['京都的[猫]很多 true', '北方的[猫]去了北京 false']);
  expect(await marked('北京')).toEqual(['北方的猫去了[北京] false', '我在[北京]用Python写代码 true']);
  expect(await marked('python')).toEqual(['我在北京用[Python]写代码 true']);
});

test('case, accents and forms are ignored in every script, and the original is what is marked', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  const cases = [
    ['cafe', 'un [Cafe\u0301] noir'],
    ['STRASSE', 'die [Straße]'],
    ['οδος', 'η [ΟΔΌΣ]'],
    ['елка', 'наша [Ёлка]'],
    ['محمد', 'قال [مُحَمَّد]'],
    ['שלום', '[שָׁלוֹם] לך'],
    ['abc12', '[ＡＢＣ１２]！'],
    ['ガイド', 'この[ｶﾞｲﾄﾞ]は'],
    ['한국', `[${'한국'.normalize('NFD')}]어를`],
    ['किताब', 'यह [किताब] है'],
    ['ข้าว', 'ฉันกิน[ข้าว]แล้ว'],
    ['ພາສາ', 'ເວົ້າ[ພາສາ]ລາວ'],
    ['ខ្មែរ', 'ភាសា[ខ្មែរ]'],
    ['istanbul lodz', '[İstanbul], [Łódź]'],
    ['🥰', 'thanks[🥰]'],
    ['100', 'costs [100]₽'],
  ];
  for (const [, text] of cases) add(rig, conversation, text.replace(/[[\]]/g, ''));
  add(rig, conversation, 'कातिब');
  for (const [query, text] of cases) expect(await shown(rig, query), query).toEqual([text]);
  expect(await shown(rig, 'ताब')).toEqual([]);
});

test('phrases, prefixes and operators mean what a person would expect', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  for (const text of ['trainers', 'the night train is NOT late', 'train at night']) add(rig, conversation, text);
  expect(await shown(rig, 'train')).toEqual(['[train] at night', 'the night [train] is NOT late', '[trainers]']);
  expect(await shown(rig, 'train ')).toHaveLength(2);
  expect(await shown(rig, 'nig* at ')).toEqual(['train [at] [night]']);
  for (const query of ['"night train"', '“night train”', '"night tr', 'night-train']) {
    expect(await shown(rig, query)).toEqual(['the [night train] is NOT late']);
  }
  expect(await shown(rig, 'train NOT -late')).toEqual(['the night [train] is [NOT] [late]']);
  add(rig, conversation, `${'before '.repeat(500)}**needle** ${'after '.repeat(500)}`);
  expect((await shown(rig, 'needle'))[0]).toMatch(/^…(before ){3,5}\[needle\]( after){20,40}…$/);
  await expect(find(rig, 'a'.repeat(1001))).rejects.toThrow('over 1,000 characters');
});

test('whatever is typed is a query, and finds a message that says just that', async () => {
  const { store } = await startRig();
  const syntax = fc.constantFrom(...'" * ( ) : ^ - + \\ \0 AND NEAR text: 北 é ↔ 〰 ก ั \ud800'.split(' '), ' ');
  const unit = fc.oneof(syntax, fc.string({ unit: 'grapheme', maxLength: 2 }));
  // One transaction, never committed, spares a thousand flushes.
  store.sql.db.exec('BEGIN');
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 8 }), (query) => {
      const conversation = store.conversations.create(0).id;
      store.entries.add(conversation, { item: inputMessage('user', query), createdAt: 1 });
      expect(search(store, { query, conversation, limit: 5 }).hits).toHaveLength(wordsOf(query).length > 0 ? 1 : 0);
    }),
    { seed: 2027, numRuns: 1000 },
  );
});

test('filters come before the limit, titles lead, and pages hold every hit once', async () => {
  const rig = await startRig();
  const [small, large] = [await rig.seed(1, () => ['a plum among other words', 'no']), await rig.create()];
  for (let index = 0; index < 7; index++) add(rig, large, 'plum plum');
  for (const state of ['deleted', 'importing']) {
    const { id } = rig.store.conversations.create(0, { title: 'Plum' });
    add(rig, id, 'plum plum plum');
    rig.store.sql.run('UPDATE conversation SET state = ? WHERE id = ?', state, id);
    await expect(find(rig, 'plum', { conversation: id })).rejects.toThrow('no such conversation');
  }
  for (let index = 0; index < 4; index++) rig.store.conversations.create(index, { title: `Plüms ${index}` });
  expect(await shown(rig, 'plum', { conversation: small, limit: 1 })).toEqual(['a [plum] among other words']);

  const all = await find(rig, 'plum');
  expect(all.map(show)).toEqual([
    '[Plüms] 3',
    '[Plüms] 2',
    '[Plüms] 1',
    ...Array(7).fill('[plum] [plum]'),
    'a [plum] among other words',
    '[Plüms] 0',
  ]);
  const pages = await Promise.all([0, 4, 8].map((offset) => rig.api.search.find({ query: 'plum', offset, limit: 4 })));
  expect(pages.flatMap(({ hits }) => hits)).toEqual(all);
  expect(pages.map(({ hasMore }) => hasMore)).toEqual([true, true, false]);
});

test('an outdated search is dropped, and the thread comes back after a rest', async () => {
  const rig = await startRig();
  await rig.seed(1);
  const searcher = new Searcher(rig.dataFolder, rig.clock);
  const request = { query: 'answer', limit: 5 };
  const typing = new AbortController();
  const [first, outdated] = [searcher.search(request), searcher.search(request, typing.signal)];
  typing.abort();
  await expect(outdated).rejects.toThrow('aborted');
  rig.clock.advance(60_000);
  expect(await searcher.search(request)).toEqual(await first);
  await searcher.close();
});

test('revealing unfolds the transcript or switches branch, but not under a reply', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  await rig.api.conversations.update({ conversation, changes: { transcriptMode: 'placeholder' } });
  const [folded] = await find(rig, 'answer 1');
  expect(await rig.api.transcript.reveal({ conversation, entry: folded.entry })).toEqual({ depth: 1 });
  expect(rig.store.conversations.get(conversation).transcriptMode).toBe('expanded');

  const held = rig.sim.hold('turn');
  await rig.api.chat.send({ conversation, text: 'edited', replacing: folded.entry + 1 });
  const [left] = await find(rig, 'question 2');
  expect(left).toMatchObject({ isOnBranch: false, isCompacted: false });
  const reveal = (id = conversation) => rig.api.transcript.reveal({ conversation: id, entry: left.entry });
  await expect(reveal()).rejects.toThrow('on another branch');
  held.release();
  await rig.replyEnded(conversation);
  await expect(reveal(await rig.create())).rejects.toThrow('no longer here');
  await reveal();
  expect((await rig.messages(conversation)).at(-1).text).toBe('answer 2');
});
