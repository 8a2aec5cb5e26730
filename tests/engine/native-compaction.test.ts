import { describe, expect, test } from 'vitest';
import { NATIVE, outline, startRig } from './rig.ts';

const lookup = { name: 'lookup', description: 'Looks up', parameters: { type: 'object' }, run: () => 'found' };

test('ORCMP-001: an API key compacts through the compact endpoint, and its output replaces the prefix', async () => {
  const rig = await startRig();
  const conversation = await rig.create();
  await rig.say(conversation, 'my cat is Miso');
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'v1' });

  const [request] = rig.sim.of('v1');
  expect(request.path).toBe('/v1/responses/compact');
  expect(request.body).not.toHaveProperty('stream');
  expect(outline(request)).toEqual(['user: my cat is Miso', 'reasoning', 'assistant: You said: my cat is Miso']);

  await rig.say(conversation, 'next');
  const followUp = rig.sim.of('turn').at(-1);
  expect(outline(followUp)).toEqual(['user: my cat is Miso', 'compaction', 'user: next']);
  expect(followUp.body.input.map((item) => item.role)).toEqual(['user', undefined, 'developer', 'user']);
});

test('ORCMP-002: a ChatGPT login streams V2, with the beta header and a trigger, and takes the one item', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.seed(2);
  rig.sim.script('v2', { extraMessage: true });
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'v2' });

  const [request] = rig.sim.of('v2');
  expect(request.path).toBe('/backend-api/codex/responses');
  expect(request.headers).toMatchObject({ 'x-codex-beta-features': 'remote_compaction_v2', originator: 'pleat' });
  expect(request.body).toMatchObject({ stream: true, store: false });
  expect(request.body.input.at(-1)).toEqual({ type: 'compaction_trigger' });
});

test('ORCMP-003, A2: V2 history is the user messages, then the item once, and never the trigger', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  await rig.say(conversation, 'next');
  const [turn] = rig.sim.of('turn');
  expect(outline(turn)).toEqual(['user: question 1', 'user: question 2', 'compaction', 'user: next']);
  expect(turn.headers['x-codex-window-id']).toBe(`${conversation}:1`);
  expect(rig.sim.of('v2')).toHaveLength(1);
  expect(rig.disk()).not.toContain('compaction_trigger');
});

test('ORCMP-004: V2 carries the options of the normal request, and no sampling option', async () => {
  const settings = { instructions: 'Be brief.', verbosity: 'low', serviceTier: 'priority', temperature: 0.3 } as const;
  const rig = await startRig({ account: 'codex', settings, tools: [lookup] });
  const conversation = await rig.create({ effort: 'high' });
  await rig.say(conversation, 'hello');
  await rig.compact(conversation);

  const { input: turnInput, ...normal } = rig.sim.of('turn')[0].body;
  const { input, ...compaction } = rig.sim.of('v2')[0].body;
  expect(compaction).toEqual(normal);
  expect(input.slice(0, turnInput.length)).toEqual(turnInput);
  expect(compaction).toMatchObject({
    instructions: 'Be brief.',
    tools: expect.arrayContaining([expect.objectContaining({ name: 'lookup' })]),
    reasoning: { effort: 'high' },
    service_tier: 'priority',
    prompt_cache_key: conversation,
    text: { verbosity: 'low' },
    include: ['reasoning.encrypted_content'],
  });
  expect(compaction).not.toHaveProperty('temperature');
});

test('ORCMP-008: with useChatGPT off, compaction needs the API key, and sends it nothing of the login', async () => {
  const rig = await startRig({ account: 'codex', settings: { compaction: { useChatGPT: false } } });
  const conversation = await rig.create();
  await rig.say(conversation, 'hello');
  await expect(rig.compact(conversation)).rejects.toMatchObject({
    data: { code: 'no-api-key', message: expect.stringContaining('compaction.useChatGPT') },
  });

  await rig.api.accounts.addKey({ key: rig.sim.apiKey });
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'v1' });
  expect(rig.sim.of('v2')).toEqual([]);
  expect(rig.sim.of('v1')[0].credential).toBe('api-key');
  expect(outline(rig.sim.of('v1')[0])).toEqual(['user: hello', 'assistant: You said: hello']);
});

test('an empty conversation, and one compacted to its end, say that there is nothing to compact', async () => {
  const rig = await startRig();
  const refusal = { data: { code: 'nothing-to-compact' } };
  await expect(rig.compact(await rig.create())).rejects.toMatchObject(refusal);
  const conversation = await rig.seed(1);
  await rig.compact(conversation);
  await expect(rig.compact(conversation)).rejects.toMatchObject(refusal);
  expect(rig.sim.of('v1')).toHaveLength(1);
});

test('ORCMP-012: the transcript mode changes the rows, and neither history nor the next request', async () => {
  const rig = await startRig();
  const conversation = await rig.seed(3);
  await rig.compact(conversation, { upTo: (await rig.messages(conversation))[3].id });
  const kinds = async () => (await rig.rows(conversation)).map((row) => row.kind);
  expect(await kinds()).toEqual(['user', 'assistant', 'user', 'assistant', 'checkpoint', 'user', 'assistant']);
  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);

  const before = rig.history(conversation);
  await rig.api.conversations.update({ conversation, changes: { transcriptMode: 'placeholder' } });
  expect(await kinds()).toEqual(['checkpoint', 'user', 'reasoning', 'assistant']);
  expect((await rig.rows(conversation))[0]).toMatchObject({ messages: 4 });
  expect(rig.history(conversation)).toEqual(before);
  await rig.api.chat.retry({ conversation });
  await rig.replyEnded(conversation);
  expect(rig.sim.of('turn')[1].body).toEqual(rig.sim.of('turn')[0].body);
});

describe.each(NATIVE)('$kind', ({ kind, account }) => {
  test('ORCMP-005, A5: up to message 40 of 60, the rest is not sent and follows unchanged', async () => {
    const rig = await startRig({ account });
    const conversation = await rig.seed(30);
    const messages = await rig.messages(conversation);
    const lines = messages.map(({ kind, text }) => `${kind}: ${text}`);
    await rig.compact(conversation, { upTo: messages[39].id });
    expect(outline(rig.sim.of(kind)[0]).filter((line) => line !== 'compaction_trigger')).toEqual(lines.slice(0, 40));

    await rig.say(conversation, 'next');
    expect(outline(rig.sim.of('turn')[0]).slice(-22)).toEqual(['compaction', ...lines.slice(40), 'user: next']);
  });

  test('ORCMP-007: the compaction model is used for compaction alone', async () => {
    const rig = await startRig({ account, settings: { model: 'gpt-6-sol', compaction: { model: 'gpt-6-luna' } } });
    const conversation = await rig.seed(1);
    await rig.compact(conversation);
    await rig.say(conversation, 'next');
    expect(rig.sim.requests.map(({ kind, body }) => [kind, body.model])).toEqual([
      [kind, 'gpt-6-luna'],
      ['turn', 'gpt-6-sol'],
    ]);
  });

  test('A6: after a restart the item is replayed byte for byte, and a fact survives inside it', async () => {
    const rig = await startRig({ account, window: 8000 });
    const filler = 'Plenty of other words here. '.repeat(100);
    const conversation = await rig.seed(6, (turn) => [turn === 1 ? 'my cat is Miso.' : filler, 'Noted.']);
    const job = await rig.compact(conversation);
    expect(job.tokensAfter).toBeLessThan(job.tokensBefore);
    await rig.say(conversation, 'before');
    await rig.restart();
    expect(await rig.say(conversation, 'What is my cat?')).toBe('Your cat is Miso.');

    const [before, after] = rig.sim.of('turn').map(({ body }) => JSON.stringify(body.input));
    expect(after.startsWith(before.slice(0, -1))).toBe(true);
    expect(after).not.toContain('Miso');
    expect(rig.disk()).not.toContain('compaction_trigger');
  });
});
