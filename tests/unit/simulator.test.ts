import { zstdCompressSync } from 'node:zlib';
import * as oauth from 'oauth4webapi';
import OpenAI from 'openai';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type Simulator, startSimulator, textOf } from '../simulator/index.ts';

let sim: Simulator;
beforeEach(async () => {
  sim = await startSimulator({ contextWindow: 4000 });
});
afterEach(() => sim.close());

const model = 'gpt-6-sol';
const user = (content) => ({ role: 'user', content });
const hello = user('Hello');
const trigger = { type: 'compaction_trigger' };
const history = [user('Well, my cat is Dr.Tom and my city is Oslo.'), user('filler '.repeat(1500))];
const inStream = (threshold) => ({ context_management: [{ type: 'compaction', compact_threshold: threshold }] });

const client = (apiKey = sim.apiKey, baseURL = sim.apiUrl, defaultHeaders = {}) =>
  new OpenAI({ apiKey, baseURL, defaultHeaders, maxRetries: 0 });
const chatGpt = () => client(sim.issuer.signIn('chatgpt').access_token);
const codex = (headers = {}) =>
  client(sim.issuer.signIn('codex').access_token, sim.codexUrl, {
    'chatgpt-account-id': sim.issuer.user.accountId,
    'x-codex-beta-features': 'remote_compaction_v2',
    ...headers,
  });

async function send(input, parameters = {}, via = client(), signal?) {
  const events = await Array.fromAsync<any>(
    await via.responses.create({ model, input, store: false, ...parameters, stream: true }, { signal }),
  );
  const items = events.filter((event) => event.type === 'response.output_item.done').map((event) => event.item);
  return { items, text: textOf(items.at(-1) ?? {}), last: events.at(-1) };
}
const compact = (input, parameters = {}, via = client()): Promise<any> =>
  via.responses.compact({ model, input, ...parameters });

test('a fact survives V1, V2, in-stream and summary compaction, nested, and a restart', async () => {
  const v1 = await compact(history);
  const { created_by: _, ...first } = v1.output.at(-1);
  expect(v1.usage.output_tokens).toBeLessThan(v1.usage.input_tokens / 10);
  expect(Buffer.from(first.encrypted_content.split('.')[1], 'base64url').includes('Oslo')).toBe(false);
  expect(JSON.stringify(sim.open(first.encrypted_content))).toContain('my city is Oslo');

  await sim.close();
  sim = await startSimulator();
  const [second] = (await send([first, trigger])).items;
  const [third] = (await send([second, history[1]], inStream(1000))).items;
  const summary = await send([third, user('Write a handoff summary.')]);
  const question = user('What is my cat?');
  expect((await send([user(summary.text), question])).text).toBe('Your cat is Dr.Tom.');
  expect(sim.requests.map((request) => request.kind)).toEqual(['v2', 'in-stream', 'summary', 'turn']);

  sim.script('v2', { forget: true, compactionTokens: 500 });
  const forgetful = await send([third, trigger]);
  expect(forgetful.last.response.usage.output_tokens).toBeCloseTo(500, -1);
  expect((await send([...forgetful.items, question])).text).toBe('I do not know your cat.');
  expect((await send([hello], inStream(1000))).items).toHaveLength(1);
});

test('every refusal fires, and only faults of form count as malformed', async () => {
  const [reasoning, reply] = (await send([hello], { reasoning: {} })).items;
  const sealed = (await compact([hello])).output.at(-1);
  const item = { ...sealed, created_by: undefined };
  const call = { type: 'function_call', call_id: 'c', name: 'recall', arguments: '{}' };
  const tool = { type: 'function', name: 'recall' };
  const image = user([{ type: 'input_image', image_url: `data:image/png;base64,${'A'.repeat(1 << 20)}` }]);
  type Case = [status: number, reason: RegExp, attempt: () => Promise<unknown>];
  const malformed: Case[] = [
    [400, /Store must/, () => send([hello], { store: undefined })],
    [400, /Unknown parameter: 'colour'/, () => send([hello], { colour: 1 })],
    [400, /unknown item type/, () => send([{ type: 'note' }])],
    [400, /No tool output/, () => send([hello, call])],
    [400, /No tool call/, () => send([hello, { type: 'function_call_output', call_id: 'c', output: '' }])],
    [400, /following item/, () => send([hello, { ...reasoning, id: undefined }, hello])],
    [400, /required 'reasoning'/, () => send([hello, reply, hello])],
    [404, /not persisted/, () => send([hello, { ...reasoning, encrypted_content: undefined }, reply])],
    [400, /not be verified/, () => send([hello, reasoning, reply], {}, client(sim.otherApiKey))],
    [400, /not be verified/, () => send([item], {}, chatGpt())],
    [400, /not be verified/, () => send([{ ...item, encrypted_content: item.encrypted_content.slice(0, -4) }])],
    [400, /created_by/, () => send([sealed])],
    [400, /must be the last/, () => send([trigger, hello])],
    [400, /at least 1000/, () => send([hello], inStream(999))],
    ...['store', 'stream', 'include', 'text'].map((name): Case => [
      400,
      new RegExp(name),
      () => compact([hello], { [name]: false }),
    ]),
    [400, /beta-features/, () => send([hello, trigger], {}, codex({ 'x-codex-beta-features': null }))],
    [400, /account-id/, () => send([hello, trigger], {}, codex({ 'chatgpt-account-id': null }))],
    [400, /max_output_tokens/, () => send([hello], { max_output_tokens: 99 }, codex())],
    [400, /temperature/, () => send([hello], { temperature: 1 }, chatGpt())],
    [400, /System/, () => send([{ role: 'system', content: 'Hi' }], {}, chatGpt())],
    [400, /namespace/, () => send([hello], { tools: [tool] }, chatGpt())],
  ];
  const blameless: Case[] = [
    [401, /Incorrect API key/, () => send([hello], {}, client('sk-wrong'))],
    [400, /context window/, () => send([user('word '.repeat(4000))])],
    [404, /Not Found/, () => compact([hello], {}, codex())],
    [401, /this route/, () => compact([hello], {}, chatGpt())],
    [400, /not supported/, () => send([hello, trigger], {}, chatGpt())],
    [413, /too large/, () => send([image], {}, chatGpt())],
  ];
  for (const [status, reason, attempt] of [...malformed, ...blameless]) {
    await expect(attempt(), String(reason)).rejects.toMatchObject({ status });
    expect(sim.requests.at(-1)?.refusal).toMatch(reason);
  }

  await send([item, hello, reasoning, reply, hello], { tools: [{ type: 'web_search' }] }, client(sim.addApiKey('A')));
  await send([hello], { tools: [{ type: 'namespace', name: 'pleat', description: '', tools: [tool] }] }, chatGpt());
  const body = zstdCompressSync(JSON.stringify({ model, store: false, stream: true, input: [image] }));
  await chatGpt().post('/responses', { body, headers: { 'content-encoding': 'zstd' } });
  const v2 = await send([hello, trigger], {}, codex());
  expect([v2.items.length, v2.last.response.output]).toEqual([1, []]);
  expect(sim.malformed).toHaveLength(malformed.length);
});

test('scripts run in order, then the default returns, with the shared prefix cached', async () => {
  sim.script(
    'turn',
    { error: { status: 429, code: 'slow_down' } },
    { cut: 'reset' },
    { cut: 'close', after: 'reasoning' },
    { failed: 'server_error' },
    { toolCall: { name: 'recall', arguments: { query: 'cat' } } },
  );
  await expect(send([hello])).rejects.toMatchObject({ status: 429, code: 'slow_down' });
  await expect(send([hello])).rejects.toThrow(TypeError);
  expect((await send([hello])).last.item.type).toBe('reasoning');
  expect((await send([hello])).last.response.error.code).toBe('server_error');
  expect((await send([hello])).items).toMatchObject([{ name: 'recall', arguments: '{"query":"cat"}' }]);

  const before = await send(history, { prompt_cache_key: 'k' });
  const after = await send([...history, hello], { prompt_cache_key: 'k' });
  expect(after.text).toBe('You said: Hello');
  expect(after.last.response.usage.input_tokens_details.cached_tokens).toBe(before.last.response.usage.input_tokens);
});

test.each(['headers', 'reasoning', 'mid-stream'] as const)(
  'a request held at %s can be released or abandoned',
  async (at) => {
    const gate = sim.hold('turn', { at });
    const released = send([hello]);
    const request = await gate.reached;
    expect(await Promise.race([request.closed, Promise.resolve('open')])).toBe('open');
    gate.release();
    expect([(await released).text, await request.closed]).toEqual(['You said: Hello', 'finished']);

    const controller = new AbortController();
    const { reached } = sim.hold('turn', { at });
    const abandoned = send([hello], {}, client(), controller.signal).catch(() => {});
    const { closed } = await reached;
    controller.abort();
    await abandoned;
    expect(await closed).toBe('aborted');
  },
);

test('an OAuth library signs in with ChatGPT, and a refresh token works once', async () => {
  const resource = 'https://api.openai.com/v1';
  const options = { [oauth.allowInsecureRequests]: true, additionalParameters: { resource } };
  const issuer = new URL(sim.issuerUrl);
  const server = await oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, options));
  const verifier = oauth.generateRandomCodeVerifier();
  const redirect = 'http://127.0.0.1:1/auth/callback';
  const query = new URLSearchParams({
    response_type: 'code',
    client_id: 'dynamic_agent_client',
    agent_name_hint: 'Pleat',
    redirect_uri: redirect,
    resource,
    state: 's',
    nonce: 'n',
    scope: 'openid email chatgpt.tokens.use.direct',
    ext_agent_host_id: `urn:uuid:${crypto.randomUUID()}`,
    code_challenge_method: 'S256',
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
  });
  const consent = await fetch(`${server.authorization_endpoint}?${query.toString()}`, { redirect: 'manual' });
  const callback = new URL(consent.headers.get('location')!);
  const app = { client_id: callback.searchParams.get('client_id')! };
  const code = oauth.validateAuthResponse(server, app, callback, 's');
  const response = await oauth.authorizationCodeGrantRequest(
    server,
    app,
    oauth.None(),
    code,
    redirect,
    verifier,
    options,
  );
  const tokens = await oauth.processAuthorizationCodeResponse(server, app, response, { expectedNonce: 'n' });
  await oauth.validateApplicationLevelSignature(server, response, options);

  sim.issuer.expireAccessTokens();
  await expect(send([hello], {}, client(tokens.access_token))).rejects.toMatchObject({ status: 401 });
  const refresh = async () =>
    oauth.processRefreshTokenResponse(
      server,
      app,
      await oauth.refreshTokenGrantRequest(server, app, oauth.None(), tokens.refresh_token!, options),
    );
  expect((await send([hello], {}, client((await refresh()).access_token))).text).toBe('You said: Hello');
  await expect(refresh()).rejects.toMatchObject({ error: 'refresh_token_reused' });
});

test('a device code waits for approval, then yields Codex tokens', async () => {
  const post = (path, body): Promise<any> => client('none', sim.issuerUrl).post(path, { body });
  const app = { client_id: 'app_EMoamEEZ73f0CkXaXp7hrann' };
  const device = await post('/api/accounts/deviceauth/usercode', app);
  await expect(post('/api/accounts/deviceauth/token', device)).rejects.toMatchObject({ status: 403 });
  sim.issuer.approveDevice();
  const { authorization_code: code, code_verifier } = await post('/api/accounts/deviceauth/token', device);
  const tokens = await post('/oauth/token', {
    ...app,
    grant_type: 'authorization_code',
    code,
    code_verifier,
    redirect_uri: `${sim.issuerUrl}/deviceauth/callback`,
  });
  const { models } = await client(tokens.access_token, sim.codexUrl).get<any>('/models');
  expect(models).toContainEqual(expect.objectContaining({ slug: model, context_window: 4000, comp_hash: '3000' }));
});
