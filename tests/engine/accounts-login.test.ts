import { expect, test, vi } from 'vitest';
import { listenForCallback } from '../../src/main/accounts/callback.ts';
import type { SignInMethod } from '../../src/shared/accounts.ts';
import { type Rig, memoryKeychain, outline, startRig } from './rig.ts';

const MINUTE = 60_000;
const failure = (message: RegExp) => ({ data: { code: 'sign-in-failed', message: expect.stringMatching(message) } });

/** Starts a sign-in, up to the point where the user has to act. */
async function begin(rig: Rig, method: SignInMethod, signal?: AbortSignal) {
  const steps = await rig.api.accounts.signIn({ method }, { signal });
  const { url, code } = (await steps.next()).value;
  const outcome = steps.next().then(
    ({ value }) => value,
    (error) => error,
  );
  return { url, code, outcome, callback: new URL(url).searchParams.get('redirect_uri') ?? '' };
}

test('a browser sign-in ignores a wrong state, says that it is done, and frees its port', async () => {
  const rig = await startRig({ account: 'none' });
  const { url, callback, outcome } = await begin(rig, 'codex-browser');
  expect(new URL(url).searchParams.get('originator')).toBe('pleat');
  expect(await (await fetch(`${callback}?code=stray&state=wrong`)).text()).toContain('out of date');
  await expect(listenForCallback(Number(new URL(callback).port), '')).rejects.toThrow(
    /another program is using it.*device code/,
  );

  expect(await (await fetch(url)).text()).toContain('You can close this tab');
  const account = { kind: 'codex', label: 'ada@example.com', plan: 'plus', isSignedIn: true };
  expect(await outcome).toMatchObject({ step: 'done', account });
  await expect(fetch(callback)).rejects.toThrow();
  await rig.say(await rig.create(), 'Hello');
  expect(rig.sim.of('turn')[0]?.headers).toMatchObject({ 'chatgpt-account-id': 'account-ada', originator: 'pleat' });
  expect(rig.sim.issuer.refreshes).toBe(0);
});

test('a browser sign-in that is declined, late, replaced or given up leaves no account and no listener', async () => {
  const rig = await startRig({ account: 'none' });
  const declined = await begin(rig, 'codex-browser');
  rig.sim.issuer.denyNext();
  expect(await (await fetch(declined.url)).text()).toContain('didn’t finish');
  expect(await declined.outcome).toMatchObject(failure(/declined/));

  const late = await begin(rig, 'codex-browser');
  rig.clock.advance(15 * MINUTE);
  expect(await late.outcome).toMatchObject(failure(/15 minutes/));

  const controller = new AbortController();
  const replaced = await begin(rig, 'codex-browser');
  const givenUp = await begin(rig, 'codex-browser', controller.signal);
  expect(await replaced.outcome).toMatchObject(failure(/newer sign-in/));
  controller.abort();
  expect(await givenUp.outcome).toBeInstanceOf(Error);

  for (const { callback } of [declined, late, replaced, givenUp]) await expect(fetch(callback)).rejects.toThrow();
  expect((await rig.api.accounts.list()).accounts).toEqual([]);
});

test('a device sign-in waits for approval, and ends when it is declined or late', async () => {
  const rig = await startRig({ account: 'none' });
  rig.sim.issuer.denyNext();
  expect(await (await begin(rig, 'codex-device')).outcome).toMatchObject(failure(/declined/));
  const late = await begin(rig, 'codex-device');
  rig.clock.advance(15 * MINUTE);
  expect(await late.outcome).toMatchObject(failure(/15 minutes/));

  const { url, code, outcome } = await begin(rig, 'codex-device');
  expect(url).toBe(`${rig.sim.issuerUrl}/codex/device`);
  // The user approves only once Pleat has been told to wait.
  const after = rig.clock.after.bind(rig.clock);
  const waiting = new Promise((resolve) =>
    vi.spyOn(rig.clock, 'after').mockImplementationOnce((ms, callback) => (resolve(ms), after(ms, callback))),
  );
  expect(await waiting).toBe(1000);
  rig.sim.issuer.approveDevice(code);
  rig.clock.advance(1000);
  expect(await outcome).toMatchObject({ step: 'done', account: { label: 'ada@example.com' } });
  expect(await rig.say(await rig.create(), 'Hello')).toBe('You said: Hello');
});

test.each([
  ['by the clock', (rig: Rig) => rig.clock.advance(56 * MINUTE)],
  ['at the server', (rig: Rig) => rig.sim.issuer.expireAccessTokens()],
])(
  'A11 the token expires %s as a turn, a title and a compaction start: one refresh, saved before use',
  async (_, expire) => {
    const keychain = memoryKeychain();
    const rig = await startRig({ account: 'codex', keychain });
    const [long, untitled] = [await rig.seed(2), (await rig.api.conversations.create({})).id];
    const old = [...rig.sim.issuer.secrets];
    const usesOfNewToken = () =>
      rig.sim.requests.filter(({ headers }) => !old.some((token) => headers.authorization === `Bearer ${token}`));
    const { set } = keychain;
    const usesAtSave: number[] = [];
    keychain.set = async (name, secret) => {
      // A slow keychain: a request that did not wait for it would reach the server first.
      await (await fetch(rig.sim.origin)).text();
      await set(name, secret);
      usesAtSave.push(usesOfNewToken().length);
    };

    expire(rig);
    const titled = rig.next('conversation', ({ conversation }) => conversation.title === 'one two three four five');
    const [job] = await Promise.all([rig.compact(long), rig.say(untitled, 'one two three four five six'), titled]);
    expect(job).toMatchObject({ status: 'done' });
    expect(
      usesOfNewToken()
        .map(({ kind }) => kind)
        .toSorted(),
    ).toEqual(['title', 'turn', 'v2']);
    expect([rig.sim.issuer.refreshes, usesAtSave]).toEqual([1, [0]]);
  },
);

test('neither Stop nor quitting loses a refresh that is under way', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.create();
  await rig.restart();
  const refresh = rig.sim.issuer.holdRefresh();
  await rig.api.chat.send({ conversation, text: 'Hello' });
  await refresh.reached;
  await rig.api.chat.stop({ conversation });
  await rig.replyEnded(conversation);
  const quitting = rig.quit();
  await rig.drain();
  refresh.release();
  await quitting;
  await rig.start();
  expect(await rig.say(conversation, 'Again')).toBe('You said: Again');
  expect(rig.sim.issuer.refreshes).toBe(2);
});

test('a refresh token that the keychain refuses is still used, and saved on quitting', async () => {
  const keychain = memoryKeychain();
  const rig = await startRig({ account: 'codex', keychain });
  const conversation = await rig.create();
  const set = vi.spyOn(keychain, 'set').mockRejectedValue(new Error('locked'));
  for (const text of ['One', 'Two']) {
    rig.clock.advance(60 * MINUTE);
    await rig.say(conversation, text);
  }
  expect(await rig.api.accounts.list()).toMatchObject({ accounts: [{ isSignedIn: true }], hasKeychain: false });
  set.mockRestore();
  await rig.restart();
  expect(await rig.say(conversation, 'Three')).toBe('You said: Three');
});

test('a revoked login is signed out; signing in again, even after removal, is the same account', async () => {
  const rig = await startRig({ account: 'codex' });
  const [account] = (await rig.api.accounts.list()).accounts;
  const conversation = await rig.seed(2);
  await rig.compact(conversation);
  rig.sim.issuer.revokeRefreshTokens();
  rig.sim.issuer.expireAccessTokens();
  for (const text of ['One', 'Two']) {
    expect(await rig.trySay(conversation, text)).toMatchObject({
      code: 'signed-out',
      message: expect.stringMatching(/Sign in again/),
    });
  }
  expect(rig.sim.issuer.refreshes).toBe(1);
  await rig.restart();
  expect((await rig.api.accounts.list()).accounts).toEqual([{ ...account, isSignedIn: false }]);

  expect(await rig.signIn()).toEqual(account);
  await rig.api.accounts.remove({ account: account.id });
  expect(await rig.signIn()).toEqual(account);
  await rig.say(conversation, 'Three');
  expect(outline(rig.sim.of('turn').at(-1))).toContain('compaction');
  rig.sim.issuer.user = { email: 'grace@example.com', accountId: 'account-grace', plan: 'pro' };
  expect((await rig.signIn()).id).not.toBe(account.id);
});

test('a refresh that ends late neither signs out a newer sign-in nor brings back a removed account', async () => {
  const keychain = memoryKeychain();
  const rig = await startRig({ account: 'codex', keychain });
  const conversation = await rig.create();
  const duringRefresh = async (act) => {
    rig.clock.advance(60 * MINUTE);
    const refresh = rig.sim.issuer.holdRefresh();
    const turn = rig.trySay(conversation, 'Hello');
    await refresh.reached;
    const result = await act();
    refresh.release();
    await turn;
    return result;
  };
  rig.sim.issuer.revokeRefreshTokens();
  const account = await duringRefresh(() => rig.signIn());
  await rig.restart();
  await rig.say(conversation, 'Hello');

  const set = vi.spyOn(keychain, 'set');
  await duringRefresh(() => rig.api.accounts.remove({ account: account.id }));
  await rig.quit();
  expect(set).not.toHaveBeenCalled();
});

test('an issuer that is down does not sign out, and a refresh token goes only to its own issuer', async () => {
  const rig = await startRig({ account: 'codex' });
  const conversation = await rig.create();
  const handle = vi.spyOn(rig.sim.issuer, 'handle').mockImplementation(async ({ response }) => void response.destroy());
  rig.clock.advance(56 * MINUTE);
  expect(await rig.say(conversation, 'The old token still works')).toBe('You said: The old token still works');
  rig.clock.advance(5 * MINUTE);
  expect(await rig.trySay(conversation, 'Hello')).toMatchObject({ code: 'network' });
  expect((await rig.api.accounts.list()).accounts).toMatchObject([{ isSignedIn: true }]);

  handle.mockRestore();
  const elsewhere = `${rig.sim.origin}/elsewhere`;
  await rig.restart({ environment: { PLEAT_AUTH_URL: elsewhere, PLEAT_CODEX_URL: elsewhere } });
  expect(await rig.say(conversation, 'Hello')).toBe('You said: Hello');
});
