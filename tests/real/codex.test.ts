import { expect, test } from 'vitest';
import { type Request, textOf } from '../simulator/index.ts';
import { COMPACT, FIRST_MODEL, type Scenario, play, shape } from './play.ts';

const NEXT_MODEL = 'gpt-5.6-sol';
const OVER_THE_LIMIT = { input_tokens: 250_000 };
/** Added by the HTTP library or the SDK. */
const TRANSPORT_HEADER = /^(accept-|connection|sec-fetch-|x-stainless-)/;
const CODEX_IDS = ['originator', 'session-id', 'thread-id', 'x-codex-turn-metadata', 'x-codex-window-id'];

const headerNames = ({ headers }: Request) => Object.keys(headers).filter((name) => !TRANSPORT_HEADER.test(name));
const without = (all: string[], some: string[]) => all.filter((name) => !some.includes(name)).toSorted();
const causeOf = ({ headers }: Request) => JSON.parse(String(headers['x-codex-turn-metadata'])).compaction;
const windowOf = ({ headers }: Request) => String(headers['x-codex-window-id']).split(':')[1];
/** What the two must agree on under the Codex login. */
const course = (request: Request) => [request.kind, request.body.model, windowOf(request), causeOf(request)];

const MANUAL = [
  {
    strategy: 'v1',
    request: 'context Q1 reasoning reply Q2 reasoning reply',
    replacement: 'Q1 Q2 compaction context Q3',
    onlyCodex: {
      parameters: ['parallel_tool_calls', 'text'],
      headers: [...CODEX_IDS, 'x-codex-installation-id'],
    },
  },
  {
    strategy: 'v2',
    request: 'context Q1 reasoning reply Q2 reasoning reply compaction_trigger',
    replacement: 'Q1 Q2 compaction context Q3',
    onlyCodex: {
      parameters: ['client_metadata', 'parallel_tool_calls', 'tool_choice'],
      headers: ['x-client-request-id'],
    },
  },
  {
    strategy: 'summary',
    request: 'context Q1 reasoning reply Q2 reasoning reply prompt',
    replacement: 'Q1 Q2 summary context Q3',
    onlyCodex: {
      parameters: ['client_metadata', 'parallel_tool_calls'],
      headers: [...CODEX_IDS, 'x-client-request-id', 'x-codex-beta-features'],
    },
  },
] as const;

test.for(MANUAL)('a manual $strategy has the same request and replacement', async (expected) => {
  const { strategy, request, replacement, onlyCodex } = expected;
  const { codex, pleat } = await play({ strategy, steps: ['Q1', 'Q2', COMPACT, 'Q3'] });
  for (const requests of [codex, pleat]) {
    expect(requests.map(({ kind }) => kind)).toEqual(['turn', 'turn', strategy, 'turn']);
    expect(requests.map(shape)).toEqual(['context Q1', 'context Q1 reasoning reply Q2', request, replacement]);
    expect(new Set(requests.map(({ body }) => body.prompt_cache_key)).size).toBe(1);
    expect(requests[2].body.instructions).toBe(requests[1].body.instructions);
  }

  const [theirs, ours] = [codex[2], pleat[2]];
  expect(ours.path).toBe(theirs.path);
  for (const name of ['model', 'store', 'stream', 'include']) expect(ours.body[name]).toEqual(theirs.body[name]);
  expect(without(Object.keys(theirs.body), Object.keys(ours.body))).toEqual(onlyCodex.parameters);
  expect(without(Object.keys(ours.body), Object.keys(theirs.body))).toEqual([]);
  expect(without(headerNames(theirs), headerNames(ours))).toEqual(onlyCodex.headers.toSorted());
  expect(without(headerNames(ours), headerNames(theirs))).toEqual([]);

  // Intended: our summary keeps the tools, and so the prompt cache, but forbids calling them.
  expect(ours.body.tools).toEqual(pleat[1].body.tools);
  expect(theirs.body.tools).toEqual(strategy === 'summary' ? [] : codex[1].body.tools);
  expect(ours.body.tool_choice).toBe(strategy === 'summary' ? 'none' : undefined);
  if (strategy !== 'v2') return;
  expect(pleat.map(course)).toEqual(codex.map(course));
  for (const name of ['x-codex-beta-features', 'chatgpt-account-id'])
    expect(ours.headers[name]).toBe(theirs.headers[name]);
});

test.for([
  { strategy: 'v2', sizes: [30_000, 30_000, 15_000, 30_000], budget: 64_000, kept: 'Q2 Q3 Q4 compaction' },
  { strategy: 'summary', sizes: [30_000, 30_000, 15_000], budget: 20_000, kept: 'Q2 Q3 summary' },
] as const)('$strategy retains the same messages within $budget tokens', async ({ strategy, sizes, budget, kept }) => {
  const messages = sizes.map((tokens, index) => `Q${index + 1}${' sea'.repeat(tokens)} end`);
  const { codex, pleat } = await play({ strategy, steps: [...messages, COMPACT, 'Q9'] });
  for (const requests of [codex, pleat]) {
    const next = requests.at(-1)!;
    expect(shape(next)).toBe(`${kept} context Q9`);
    const [straddler, ...whole] = next.body.input.slice(0, sizes.length - 1).map(textOf);
    expect(whole).toEqual(messages.slice(2));
    // It keeps both ends, around a marker.
    expect(straddler).toMatch(/^Q2 sea .*\d+ tokens.* sea end$/s);
    const tokens = [straddler, ...whole].join('').length / 4;
    expect(tokens / budget).toBeGreaterThan(0.97);
    expect(tokens / budget).toBeLessThan(1.01);
  }
});

test('before a turn both leave the new message out, and Pleat also keeps the newest turn verbatim', async () => {
  const { codex, pleat } = await play({
    strategy: 'v2',
    steps: ['Q1', 'Q2', 'Q3'],
    arrange: (sim) => sim.script('turn', {}, { usage: OVER_THE_LIMIT }),
  });
  expect(pleat.map(course)).toEqual(codex.map(course));
  expect(causeOf(pleat[2])).toMatchObject({ trigger: 'auto', reason: 'context_limit', phase: 'pre_turn' });
  expect(codex.slice(2).map(shape)).toEqual([
    'context Q1 reasoning reply Q2 reasoning reply compaction_trigger',
    'Q1 Q2 compaction context Q3',
  ]);
  expect(pleat.slice(2).map(shape)).toEqual([
    'context Q1 reasoning reply compaction_trigger',
    'Q1 compaction context Q2 reasoning reply Q3',
  ]);
});

test.for(MANUAL)(
  'in mid-turn $strategy puts the initial context before the last user message',
  async ({ strategy }) => {
    const toolCall = { name: 'update_plan', arguments: { plan: [] } };
    const { codex, pleat } = await play({
      strategy,
      steps: ['Q1', 'Q2', 'Q3'],
      arrange: (sim) => sim.script('turn', {}, { usage: OVER_THE_LIMIT, toolCall }),
    });
    expect(pleat.map(shape)).toEqual(codex.map(shape));
    expect(shape(pleat[3])).toBe(`Q1 context Q2 ${strategy === 'summary' ? 'summary' : 'compaction'}`);
    expect(causeOf(codex[2])).toMatchObject({ reason: 'context_limit', phase: 'mid_turn' });
    if (strategy === 'v2') expect(pleat.map(course)).toEqual(codex.map(course));
  },
);

test.for([
  { outcome: 'answers', replies: [], models: [FIRST_MODEL] },
  { outcome: 'refuses', replies: [{ error: { status: 400 } }], models: [FIRST_MODEL, NEXT_MODEL] },
])('a changed comp_hash asks the previous model, which $outcome', async ({ replies, models }) => {
  const scenario: Scenario = {
    strategy: 'v2',
    steps: ['Q1', { text: 'Q2', model: NEXT_MODEL }],
    arrange: (sim) => sim.script('v2', ...replies),
  };
  const { codex, pleat } = await play(scenario);
  expect(pleat.map(course)).toEqual(codex.map(course));
  expect(pleat.map(shape)).toEqual(codex.map(shape));
  expect(pleat.map(({ body }) => body.model)).toEqual([FIRST_MODEL, ...models, NEXT_MODEL]);
  expect(causeOf(pleat[1])).toMatchObject({ reason: 'comp_hash_changed', phase: 'pre_turn' });
});
