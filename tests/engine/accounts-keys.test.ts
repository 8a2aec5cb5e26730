import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NO_KEYCHAIN, systemKeychain } from '../../src/main/accounts/keychain.ts';
import { ENVIRONMENT_ACCOUNT } from '../../src/shared/accounts.ts';
import { type Rig, memoryKeychain, outline, startRig } from './rig.ts';

const failure = (code: string, message = /./) => ({ data: { code, message: expect.stringMatching(message) } });

/** Another endpoint. It records each bearer token that it is sent. */
async function startEndpoint(answer = (response, _token) => response.end('{"data":[]}')) {
  const tokens: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    answer(response.setHeader('content-type', 'application/json'), request.headers.authorization);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, tokens };
}

async function expectNoSecrets(rig: Rig) {
  const seen = JSON.stringify([rig.events, await rig.api.accounts.list()]) + rig.disk();
  expect([rig.sim.apiKey, ...rig.sim.issuer.secrets].filter((secret) => seen.includes(secret))).toEqual([]);
}

test('a pasted key is checked, then stored, and read from the keychain only when a request needs it', async () => {
  const keychain = memoryKeychain();
  const rig = await startRig({ account: 'none', keychain });
  const baseUrl = `${rig.sim.apiUrl.replace('http://', '')}/responses`;
  await expect(rig.api.accounts.addKey({ key: ' ' })).rejects.toMatchObject(failure('invalid-input', /Paste/));
  await expect(rig.api.accounts.addKey({ key: 'sk-wrong', baseUrl })).rejects.toMatchObject(failure('unauthorized'));
  expect(await rig.api.accounts.list()).toEqual({ accounts: [], defaultAccount: null, hasKeychain: true });

  const account = await rig.api.accounts.addKey({ key: ` "Bearer ${rig.sim.apiKey}"\n`, baseUrl });
  expect(account).toMatchObject({ kind: 'api-key', baseUrl: rig.sim.apiUrl, isSignedIn: true });
  const get = vi.spyOn(keychain, 'get');
  await rig.restart();
  expect(await rig.api.accounts.list()).toEqual({ accounts: [account], defaultAccount: account.id, hasKeychain: true });
  expect(get).not.toHaveBeenCalled();

  // A locked keychain costs one turn, not the account.
  const conversation = await rig.create();
  get.mockRejectedValue(new Error('locked'));
  expect(await rig.trySay(conversation, 'Hello')).toMatchObject({ message: expect.stringMatching(/Unlock it/) });
  get.mockRestore();
  expect(await rig.say(conversation, 'Hello')).toBe('You said: Hello');
  expect(await rig.api.accounts.list()).toMatchObject({ accounts: [account], hasKeychain: true });
  await expectNoSecrets(rig);
});

test('a key is not quoted in an error and follows no redirect, and a local server needs none', async () => {
  const rig = await startRig({ account: 'none' });
  const key = 'planted-secret-value';
  const local = await startEndpoint();
  const quoting = await startEndpoint((response, token) =>
    response.writeHead(401).end(JSON.stringify({ error: { message: `Bad header: ${token}` } })),
  );
  const redirecting = await startEndpoint((response) => response.writeHead(307, { location: local.baseUrl }).end());
  for (const [{ baseUrl }, code] of [
    [quoting, 'unauthorized'],
    [redirecting, 'network'],
  ] as const) {
    const error = await rig.api.accounts.addKey({ key, baseUrl }).catch((thrown) => thrown);
    expect(error).toMatchObject(failure(code));
    expect(JSON.stringify(error)).not.toContain(key);
  }
  expect(local.tokens).toEqual([]);

  const account = await rig.api.accounts.addKey({ key: '', baseUrl: local.baseUrl });
  await rig.restart({ keychain: NO_KEYCHAIN });
  expect((await rig.api.accounts.list()).accounts).toEqual([{ ...account, isSignedIn: true }]);
});

test('replacing a key keeps the account and its checkpoint, and removing it empties the keychain', async () => {
  const keychain = memoryKeychain();
  const set = vi.spyOn(keychain, 'set');
  const rig = await startRig({ account: 'none', keychain });
  const { accounts } = rig.api;
  const first = await accounts.addKey({ key: rig.sim.apiKey });
  const conversation = await rig.seed(2);
  await rig.compact(conversation);

  const key = rig.sim.addApiKey('A');
  const elsewhere = await startEndpoint();
  await expect(accounts.addKey({ key, account: first.id, baseUrl: elsewhere.baseUrl })).rejects.toMatchObject(
    failure('invalid-input'),
  );
  expect(elsewhere.tokens).toEqual([]);
  expect(await accounts.addKey({ key, account: first.id })).toEqual(first);
  await rig.say(conversation, 'Hello');
  expect(rig.sim.of('turn')[0]?.headers.authorization).toBe(`Bearer ${key}`);
  expect(outline(rig.sim.of('turn')[0])).toContain('compaction');

  // The old key no longer stands for that account.
  const second = await accounts.addKey({ key: rig.sim.apiKey });
  await accounts.setDefault({ account: second.id });
  expect(await accounts.list()).toMatchObject({ accounts: [first, second], defaultAccount: second.id });
  await accounts.remove({ account: second.id });
  expect(await accounts.list()).toMatchObject({ accounts: [first], defaultAccount: first.id });
  await accounts.remove({ account: first.id });
  expect(await Promise.all(set.mock.calls.map(([name]) => keychain.get(name)))).toEqual([null, null, null]);
});

test('A12 with no keychain, the app says so and keeps secrets in memory, in no file or event', async () => {
  const rig = await startRig({ account: 'none', keychain: NO_KEYCHAIN });
  expect((await rig.api.accounts.list()).hasKeychain).toBe(false);
  const key = await rig.api.accounts.addKey({ key: rig.sim.apiKey });
  const login = await rig.signIn();
  const conversations = [await rig.create({ account: key.id }), await rig.create({ account: login.id })];
  for (const conversation of conversations) {
    await rig.say(conversation, 'My cat is Miso.');
    expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
  }

  await rig.restart();
  const signedOut = { isSignedIn: false };
  expect(await rig.api.accounts.list()).toMatchObject({ accounts: [signedOut, signedOut], hasKeychain: false });
  for (const conversation of conversations) {
    expect(await rig.trySay(conversation, 'Hello')).toMatchObject({
      code: 'signed-out',
      message: expect.stringMatching(/again/),
    });
  }

  expect([await rig.api.accounts.addKey({ key: rig.sim.apiKey }), await rig.signIn()]).toEqual([key, login]);
  for (const conversation of conversations) {
    expect(await rig.say(conversation, 'What is my cat?')).toBe('Your cat is Miso.');
    expect(outline(rig.sim.of('turn').at(-1))).toContain('compaction');
  }
  await expectNoSecrets(rig);
});

test('the environment account is the default, is never stored, and is another identity with another key', async () => {
  const rig = await startRig();
  const stored = await rig.api.accounts.addKey({ key: rig.sim.addApiKey('C') });
  await rig.api.accounts.setDefault({ account: stored.id });
  expect((await rig.api.accounts.list()).defaultAccount).toBe(ENVIRONMENT_ACCOUNT);
  await expect(rig.api.accounts.remove({ account: ENVIRONMENT_ACCOUNT })).rejects.toMatchObject(
    failure('invalid-input'),
  );
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  const replaysCheckpoint = async (OPENAI_API_KEY: string) => {
    await rig.restart({ environment: { OPENAI_API_KEY } });
    await rig.say(conversation, 'Hello');
    return outline(rig.sim.of('turn').at(-1)).includes('compaction');
  };
  expect([await replaysCheckpoint(rig.sim.otherApiKey), await replaysCheckpoint(rig.sim.apiKey)]).toEqual([
    false,
    true,
  ]);

  // Its URL gets no stored key, and nor does an override.
  const elsewhere = await startEndpoint();
  await rig.restart({
    environment: { OPENAI_API_KEY: undefined, OPENAI_BASE_URL: elsewhere.baseUrl, PLEAT_API_URL: elsewhere.baseUrl },
  });
  expect(await rig.api.accounts.list()).toMatchObject({ accounts: [stored], defaultAccount: stored.id });
  await rig.say(await rig.create(), 'Hello');
  expect(elsewhere.tokens).toEqual([]);

  await rig.restart({ environment: { OPENAI_BASE_URL: `http://ada:${rig.sim.apiKey}@127.0.0.1/v1` } });
  expect(await rig.trySay(conversation, 'Hello')).toMatchObject({ message: expect.stringMatching(/OPENAI_BASE_URL/) });
  await expectNoSecrets(rig);
});

test('ORCMP-008 a key for another endpoint never compacts a ChatGPT conversation', async () => {
  const rig = await startRig({ account: 'codex', settings: { compaction: { useChatGPT: false } } });
  await rig.api.accounts.addKey({ key: 'another-key', baseUrl: (await startEndpoint()).baseUrl });
  const conversation = await rig.seed(2);
  await expect(rig.compact(conversation)).rejects.toMatchObject(failure('no-api-key'));
  await rig.api.accounts.addKey({ key: rig.sim.apiKey });
  expect(await rig.compact(conversation)).toMatchObject({ status: 'done', strategy: 'v1' });
});

describe.runIf(process.env.PLEAT_TEST_KEYCHAIN === '1')('the system keychain (needs PLEAT_TEST_KEYCHAIN=1)', () => {
  test('keeps a key and a login across restarts, apart from those of another data folder', async () => {
    const keychain = systemKeychain();
    const set = vi.spyOn(keychain, 'set');
    const rigs: Rig[] = [];
    for (let folder = 0; folder < 2; folder++) {
      const rig = await startRig({ account: 'codex', keychain });
      await rig.api.accounts.addKey({ key: rig.sim.apiKey });
      rigs.push(rig);
    }
    for (const rig of rigs) {
      await rig.restart();
      await rig.say(await rig.create(), 'This spends the first refresh token.');
      await rig.restart();
      const { accounts, hasKeychain } = await rig.api.accounts.list();
      expect([accounts.length, hasKeychain]).toEqual([2, true]);
      for (const { id } of accounts) {
        expect(await rig.say(await rig.create({ account: id }), 'Hello')).toBe('You said: Hello');
        await rig.api.accounts.remove({ account: id });
      }
      await expectNoSecrets(rig);
    }
    expect(await Promise.all(set.mock.calls.map(([name]) => keychain.get(name)))).toEqual(Array(8).fill(null));
  });
});
