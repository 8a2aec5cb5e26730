import { expect, test, vi } from 'vitest';
import { type Rig, startRig } from './rig.ts';

const failure = (message: RegExp) => ({ data: { code: 'sign-in-failed', message: expect.stringMatching(message) } });
const accountsOf = async (rig: Rig) => (await rig.api.accounts.list()).accounts;
const clientsAsked = (rig: Rig) => rig.sim.issuer.authorizations.map((query) => query.get('client_id'));

/** Signs in as a browser would. `tamper` changes the address that it opens. */
async function signIn(rig: Rig, account?: string, tamper = (_query: URLSearchParams) => {}) {
  for await (const step of await rig.api.accounts.signIn({ method: 'chatgpt', account })) {
    if (step.step === 'done') return step.account;
    const url = new URL(step.url);
    tamper(url.searchParams);
    await (await fetch(url)).text();
  }
}

test('each account registers one client and reuses it, and the install keeps its host id', async () => {
  const rig = await startRig({ account: 'chatgpt' });
  const [ada] = await accountsOf(rig);
  expect(ada).toMatchObject({ kind: 'chatgpt', label: 'ada@example.com', plan: 'plus', baseUrl: rig.sim.apiUrl });
  await rig.restart();
  expect(await signIn(rig, ada.id)).toEqual(ada);
  rig.sim.issuer.user = { email: 'grace@example.com', accountId: 'account-grace', plan: 'pro' };
  const grace = await signIn(rig);

  expect(clientsAsked(rig)).toEqual([
    'dynamic_agent_client',
    expect.stringMatching(/^oaiapp_/),
    'dynamic_agent_client',
  ]);
  const distinct = (name: string) => new Set(rig.sim.issuer.authorizations.map((query) => query.get(name))).size;
  expect(['ext_agent_host_id', 'state', 'nonce', 'code_challenge'].map(distinct)).toEqual([1, 3, 3, 3]);

  await rig.say(await rig.create({ account: grace!.id }), 'Hello');
  await rig.say(await rig.create(), 'Hello');
  expect(rig.sim.of('turn').map((request) => request.organization)).toEqual(['account-grace', 'account-ada']);
});

test('a refusal, a withheld plan, a wrong nonce and a wrong signature each make no account', async () => {
  const rig = await startRig({ account: 'none' });
  const { issuer } = rig.sim;
  issuer.denyNext();
  await expect(signIn(rig)).rejects.toMatchObject(failure(/declined/));
  issuer.withholdPlanScope();
  await expect(signIn(rig)).rejects.toMatchObject(failure(/not allowed to use your ChatGPT plan/));
  await rig.restart();
  await expect(signIn(rig, undefined, (query) => query.set('nonce', 'other'))).rejects.toMatchObject({
    data: { code: 'sign-in-failed', detail: expect.stringContaining('nonce') },
  });

  const handle = issuer.handle.bind(issuer);
  const { keys } = await (await fetch(`${rig.sim.issuerUrl}/.well-known/jwks.json`)).json();
  const otherKeys = JSON.stringify({ keys: [{ ...keys[0], n: keys[0].n.replace(/(?<=^.{50}).{8}/, 'AAAAAAAA') }] });
  const spy = vi.spyOn(issuer, 'handle').mockImplementation(async (exchange) => {
    if (!exchange.url.pathname.endsWith('jwks.json')) return handle(exchange);
    exchange.response.writeHead(200, { 'content-type': 'application/json' }).end(otherKeys);
  });
  await expect(signIn(rig)).rejects.toMatchObject({ data: { detail: expect.stringContaining('signature') } });
  spy.mockImplementation(async ({ response }) => void response.destroy());
  await expect(signIn(rig)).rejects.toMatchObject({ data: { code: 'network' } });
  expect(await accountsOf(rig)).toEqual([]);

  spy.mockRestore();
  await signIn(rig);
  // The client that was issued before the first failed exchange served every later attempt.
  expect(clientsAsked(rig).slice(2)).toEqual(Array(3).fill(expect.stringMatching(/^oaiapp_/)));
  expect(new Set(clientsAsked(rig)).size).toBe(2);
});

test('refreshes are shared and rotate across restarts, an outage keeps the sign-in, and a revoked one ends', async () => {
  const rig = await startRig({ account: 'chatgpt' });
  const { issuer } = rig.sim;
  const conversations = [await rig.create(), await rig.create(), await rig.create()];
  const [first] = conversations;
  issuer.expireAccessTokens();
  await Promise.all(conversations.map((conversation) => rig.say(conversation, 'Hello')));
  expect(issuer.refreshes).toBe(1);
  await rig.restart();
  await rig.say(first, 'After a restart');
  expect(issuer.refreshes).toBe(2);

  issuer.expireAccessTokens();
  const outage = vi
    .spyOn(issuer, 'handle')
    .mockImplementation(async ({ response }) => void response.writeHead(503).end());
  expect(await rig.trySay(first, 'During an outage')).toMatchObject({ code: 'server' });
  outage.mockRestore();
  await rig.say(first, 'After it');

  issuer.revokeRefreshTokens();
  issuer.expireAccessTokens();
  expect(await rig.trySay(first, 'Revoked')).toMatchObject({ code: 'signed-out' });
  const [account] = await accountsOf(rig);
  expect(account.isSignedIn).toBe(false);
  await signIn(rig, account.id);
  await rig.say(first, 'Back again');
  const seen = JSON.stringify(rig.events) + rig.disk();
  expect(issuer.secrets.filter((secret) => seen.includes(secret))).toEqual([]);
});

test('removing an account revokes its sign-in, and works offline too', async () => {
  const rig = await startRig({ account: 'chatgpt' });
  const { issuer, apiUrl } = rig.sim;
  const [{ id: account }] = await accountsOf(rig);
  const models = () => fetch(`${apiUrl}/models`, { headers: { authorization: `Bearer ${issuer.secrets[0]}` } });
  expect((await models()).status).toBe(200);
  await rig.restart();
  await rig.api.accounts.remove({ account });
  expect((await models()).status).toBe(401);

  await signIn(rig);
  vi.spyOn(issuer, 'handle').mockImplementation(async ({ response }) => void response.destroy());
  await rig.api.accounts.remove({ account });
  expect(await accountsOf(rig)).toEqual([]);
});

test('turns, titles and compactions send only what the plan allows, and only to the public API', async () => {
  const rig = await startRig({ account: 'chatgpt', settings: { temperature: 0.3, verbosity: 'low' } });
  const { id } = await rig.api.conversations.create({});
  const title = rig.sim.hold('title');
  await rig.say(id, 'Tell me about pleats. '.repeat(300));
  await title.reached;
  title.release();
  expect(await rig.compact(id)).toMatchObject({ status: 'done', strategy: 'in-stream' });
  expect(new Set(rig.sim.requests.map(({ credential, path, status }) => `${credential} ${path} ${status}`))).toEqual(
    new Set(['chatgpt /v1/responses 200']),
  );
  expect(rig.sim.requests.some(({ headers }) => headers['content-encoding'])).toBe(false);
  expect((await rig.api.models.list({ account: null })).map((model) => model.id)).not.toContain('gpt-5.5');
});

test.each([
  ['usage_limit_exceeded', 429, 'plan-limit', 1],
  ['user_not_eligible', 403, 'plan-limit', 1],
  ['route_not_supported', 403, 'unsupported', 1],
  ['unsupported_capability', 400, 'unsupported', 1],
  // Once more, with a new token.
  ['invalid_user', 401, 'unauthorized', 2],
  ['usage_unavailable', 503, 'overloaded', 3],
  ['user_unavailable', 503, 'overloaded', 3],
])('%s (%i) is %s after %i request(s), and no API key is billed instead', async (name, status, code, requests) => {
  const rig = await startRig();
  const account = await rig.signIn('chatgpt');
  rig.sim.always('turn', { error: { status, code: `subscription_sharing_${name}` } });
  const problem = await rig.trySay(await rig.create({ account: account.id }), 'Hello');
  expect(problem).toMatchObject({ code, message: expect.not.stringMatching(/resets|base URL/) });
  expect(problem?.link?.url).toBe(code === 'plan-limit' ? 'https://chatgpt.com/settings/usage' : undefined);
  expect(rig.sim.requests.map((request) => request.credential)).toEqual(Array(requests).fill('chatgpt'));
});

test('the Codex login sends the turn state back within a turn, and not in the next', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.create();
  rig.sim.script('turn', { cut: 'close', after: 'headers' });
  await rig.say(conversation, 'One');
  await rig.say(conversation, 'Two');
  const states = rig.sim.of('turn').map(({ headers }) => headers['x-codex-turn-state']);
  expect(states).toEqual([undefined, expect.stringMatching(/^state_/), undefined]);
});
