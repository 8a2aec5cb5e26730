import { createRequire } from 'node:module';
import { Agent, fetch } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeFetch } from '../../src/main/hosts/web/node-fetch.ts';
import { serve, startProxy } from './loopback.ts';
import { startRig } from './rig.ts';

const PASSWORD = 'planted-proxy-password';

async function useProxy(origin: string) {
  const proxy = await startProxy({ 'simulator.test': new URL(origin).port });
  for (const name of Object.keys(process.env).filter((each) => /_proxy$/i.test(each))) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', `http://me:${PASSWORD}@${proxy.host}`);
  onTestFinished(() => (proxy.close(), void vi.unstubAllEnvs()));
  return proxy;
}

test.for(['chatgpt', 'codex-browser'] as const)(
  'G1 %s: sign-in, refresh, chat and compaction use the proxy, and an error names it and its variable',
  async (method) => {
    // Only the proxy knows this name, so nothing can go around it.
    const renaming = (url, init) => nodeFetch(String(url).replace(rig.sim.origin, 'http://simulator.test'), init);
    const rig = await startRig({ account: 'none', fetch: renaming });
    const proxy = await useProxy(rig.sim.origin);
    const paths = () => proxy.seen.splice(0).map(({ url }) => new URL(url).pathname.split('/').at(-1));

    await rig.signIn(method);
    expect(proxy.seen[0].authorization).toBe(`Basic ${btoa(`me:${PASSWORD}`)}`);
    expect(paths()).toContain('token');
    rig.sim.issuer.expireAccessTokens();
    const conversation = await rig.seed(3);
    expect(await rig.say(conversation, 'Hello')).toBe('You said: Hello');
    expect(paths()).toEqual(expect.arrayContaining(['token', 'responses']));
    await rig.compact(conversation);
    expect(rig.history(conversation).checkpoints).toHaveLength(1);
    expect(paths()).toContain('responses');

    proxy.close();
    const message = `Pleat cannot reach simulator.test through the proxy ${proxy.host}, set in HTTP_PROXY. Check the proxy, then try again.`;
    expect(await rig.trySay(conversation, 'Again')).toMatchObject({ code: 'network', message });
    await expect(rig.signIn(method === 'chatgpt' ? method : 'codex-device')).rejects.toMatchObject({
      data: { message },
    });
    expect(JSON.stringify(rig.events) + rig.disk()).not.toContain(PASSWORD);
  },
);

test('loopback and NO_PROXY go direct, and a refusing or malformed proxy is named without its password', async () => {
  const server = await serve((_, response) => response.end('direct'));
  onTestFinished(server.close);
  const proxy = await useProxy(server.origin);
  expect(await (await nodeFetch(server.origin)).text()).toBe('direct');
  // The same server, by a spelling that is not taken for loopback.
  const mapped = server.origin.replace('127.0.0.1', '[::ffff:7f00:1]');
  await expect(nodeFetch(mapped)).rejects.toThrow(`the proxy ${proxy.host}, set in HTTP_PROXY`);
  vi.stubEnv('NO_PROXY', 'other.test,[::ffff:7f00:1]');
  await nodeFetch(mapped).catch(() => 'This computer has no IPv6');
  expect(proxy.seen).toHaveLength(1);

  vi.stubEnv('HTTP_PROXY', `ftp://me:${PASSWORD}@${proxy.host}`);
  await expect(nodeFetch('http://simulator.test')).rejects.toThrow(/^Correct or unset HTTP_PROXY\. [^@]+$/);
});

test('a server may be silent for longer than five minutes, direct or through a proxy', async () => {
  const { tick } = createRequire(import.meta.url)('undici/lib/util/timers.js');
  const server = await serve((_, response) => {
    for (let minute = 0; minute < 9; minute++) tick(60_000);
    setImmediate(() => response.end('done'));
  });
  onTestFinished(server.close);
  await useProxy(server.origin);
  await expect(fetch(server.origin, { dispatcher: new Agent() })).rejects.toMatchObject({
    cause: { code: 'UND_ERR_HEADERS_TIMEOUT' },
  });
  for (const url of [server.origin, 'http://simulator.test']) expect(await (await nodeFetch(url)).text()).toBe('done');
});
