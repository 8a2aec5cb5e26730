import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { wireName } from '../../src/main/tools/mcp/conversion.ts';
import type { Decision } from '../../src/shared/tools.ts';
import { serve } from './loopback.ts';
import { overHttp, overStdio } from './reference-server.ts';
import { type RigOptions, startRig } from './rig.ts';
import { statelessOverHttp, statelessOverStdio } from './stateless-server.ts';

const SECRET = 'planted-server-secret';
const SLOW = ['trigger-long-running-operation', { duration: 100, steps: 1 }] as const;

async function startTools(options?: RigOptions) {
  const rig = await startRig(options);
  const conversation = await rig.create();
  const path = join(rig.dataFolder, 'mcp.json');
  const pidFile = join(rig.dataFolder, 'pid');
  const row = async () => (await rig.rows(conversation)).findLast((each) => each.kind === 'tool')?.['tool'];
  /** Has the model call a tool, and returns once Pleat asks. */
  async function ask(tool: string, input: object = {}) {
    const asked = rig.next('conversation', (event) => /approval/.test(event.conversation.waitingFor ?? ''));
    await send(tool, input);
    await asked;
    return (await row()).approval;
  }
  function send(tool: string, input: object) {
    rig.sim.script('turn', { toolCall: { name: `ref__${tool}`, arguments: input } });
    return rig.api.chat.send({ conversation, text: 'Use the tool' });
  }
  async function ended() {
    expect((await rig.replyEnded(conversation)).failure).toBeNull();
    return row();
  }
  return {
    rig,
    conversation,
    path,
    pidFile,
    ask,
    ended,
    pid: () => Number(readFileSync(pidFile, 'utf8')),
    add: (mcpServers: object) => rig.api.tools.add({ json: JSON.stringify({ mcpServers }) }),
    /** With no decision, it must not ask. */
    async call(tool: string, input: object = {}, decision?: Decision) {
      if (decision) await rig.api.tools.decide({ approval: (await ask(tool, input)).id, decision });
      else await send(tool, input);
      return ended();
    },
    async server(state: string, name = 'ref') {
      for (;;) {
        const changed = rig.next('tools');
        const server = (await rig.api.tools.list()).servers.find((each) => each.name === name);
        if (server?.state === state) return server;
        await changed;
      }
    },
  };
}

test('a stdio server: approvals, results, secrets, death and a restart, with the same tools throughout', async () => {
  const { rig, conversation, path, pidFile, pid, add, ask, call, ended, server } = await startTools({ window: 20_000 });
  const ref = {
    ...overStdio(pidFile),
    env: { TOKEN: SECRET, WEBHOOK_PATH: '/hooks/T0123', NOTES_DIR: '/home/me/notes', NODE_ENV: 'production' },
  };
  writeFileSync(path, `\ufeff${JSON.stringify({ mcpServers: { ref } }, null, 2).replaceAll('\n', '\r\n')}`);
  await rig.api.conversations.meter({ conversation });
  expect(existsSync(pidFile)).toBe(false);

  const stale = await ask('get-sum', { a: 2, b: 3 });
  expect(stale).toMatchObject({ server: 'ref', tool: 'get-sum', input: '{"a":2,"b":3}' });
  await rig.api.chat.stop({ conversation });
  expect(await ended()).toMatchObject({ state: 'interrupted' });
  await expect(rig.api.tools.decide({ approval: stale.id, decision: 'always' })).rejects.toThrow('no longer waiting');

  expect(await call('get-sum', { a: 2, b: 3 }, 'deny')).toMatchObject({ state: 'denied' });
  expect(await call('get-sum', { a: 2, b: 3 }, 'once')).toMatchObject({ output: 'The sum of 2 and 3 is 5.' });
  expect(await call('get-sum', { a: 'two' }, 'always')).toMatchObject({ state: 'failed' });
  expect((await call('get-tiny-image', {}, 'once')).output).toMatch(/\[\d+ bytes of image\/png, left out/);
  expect((await call('get-resource-reference', {}, 'once')).output).toMatch(/\[Resource demo:.*\nResource 1/);
  const { output } = await call('get-env', {}, 'once');
  expect(JSON.parse(output)).toMatchObject({
    ...ref.env,
    TOKEN: '[hidden: TOKEN]',
    WEBHOOK_PATH: '[hidden: WEBHOOK_PATH]',
  });
  expect(output).not.toContain(rig.sim.apiKey);

  await rig.api.tools.decide({ approval: (await ask(...SLOW)).id, decision: 'once' });
  await rig.drain();
  process.kill(pid(), 'SIGKILL');
  expect(await ended()).toMatchObject({ state: 'failed', output: expect.stringContaining('“ref” has stopped') });
  expect((await server('stopped')).problem?.detail).toContain('Starting default (STDIO) server');
  expect((await call('get-sum', { a: 1, b: 1 })).output).toContain('has stopped');
  await rig.api.tools.restart({ server: 'ref' });
  expect((await call('get-sum', { a: 1, b: 1 })).output).toContain('is 2');

  const before = pid();
  await rig.restart();
  expect(() => process.kill(before, 0)).toThrow('ESRCH');
  expect((await call('get-sum', { a: 1, b: 2 })).output).toContain('is 3');
  expect(new Set(rig.sim.requests.map(({ body }) => JSON.stringify(body.tools))).size).toBe(1);

  await rig.api.tools.revoke({ server: 'ref', tool: 'get-sum' });
  await call('get-sum', { a: 1, b: 2 }, 'always');
  await add({ ref: { ...ref, args: ['--no-warnings', ...ref.args] } });
  await call('get-sum', { a: 1, b: 2 }, 'deny');
  expect((await call('echo', { message: 'word '.repeat(6000) }, 'once')).output).toMatch(/about \d+ tokens left out/);

  const listed = await rig.api.tools.list();
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
  await rig.api.tools.setEnabled({ server: 'ref', isEnabled: false });
  expect((await call('echo')).output).toContain('There is no tool named ref__echo');
  rmSync(path);
  expect(JSON.stringify([listed, rig.events, rig.sim.requests.map(({ body }) => body)]) + rig.disk()).not.toContain(
    SECRET,
  );
}, 30_000);

test.for(['chatgpt', 'codex'] as const)(
  'an HTTP server under %s: headers, Stop, the timeout, death and return',
  { timeout: 20_000 },
  async (account) => {
    const spy = vi.spyOn(globalThis, 'fetch');
    let http = await overHttp();
    onTestFinished(async () => void (spy.mockRestore(), await http.end()));
    const sent = (method: string) => spy.mock.calls.filter(([, init]) => String(init?.body).includes(`"${method}"`));
    const untilSent = (method: string, count: number) => vi.waitUntil(() => sent(method).length === count, 5000);
    const { rig, conversation, add, ask, call, ended, server } = await startTools({ account });
    await add({ ref: { url: http.url, headers: { Authorization: `Bearer ${SECRET}` }, timeout: 5 } });

    expect((await call('echo', { message: 'hi' }, 'always')).output).toBe('Echo: hi');
    expect(new Headers(sent('tools/call')[0][1]?.headers).get('authorization')).toBe(`Bearer ${SECRET}`);

    const startSlow = async (count: number) => {
      await rig.api.tools.decide({ approval: (await ask(...SLOW)).id, decision: 'once' });
      await untilSent('tools/call', count);
    };
    await startSlow(2);
    await rig.api.chat.stop({ conversation });
    expect(await ended()).toMatchObject({ state: 'interrupted' });
    await untilSent('notifications/cancelled', 1);

    await startSlow(3);
    rig.clock.advance(5000);
    expect(await ended()).toMatchObject({ state: 'failed', output: expect.stringContaining('within 5 s') });
    await untilSent('notifications/cancelled', 2);

    await startSlow(4);
    await http.end();
    expect(await ended()).toMatchObject({ state: 'failed' });
    await server('stopped');
    http = await overHttp(http.port);
    expect((await call('echo', { message: 'back' })).output).toBe('Echo: back');
  },
);

test.for(['stdio', 'HTTP'])(
  'a server over %s that speaks only the stateless revision',
  { timeout: 20_000 },
  async (way) => {
    const http = await statelessOverHttp();
    onTestFinished(http.close);
    const { add, call, server } = await startTools();
    await add({ ref: way === 'stdio' ? statelessOverStdio : { url: http.origin } });
    expect((await server('running')).tools).toMatchObject([{ name: 'greet' }]);
    expect((await call('greet', {}, 'once')).output).toBe('Good day');
  },
);

test('servers that cannot start say why, follow no redirect to another host, and hold up no later turn', async () => {
  const paths: unknown[] = [];
  const elsewhere = await serve(({ url }, response) => (paths.push(url), response.end()));
  const redirector = await serve(({ url }, response) => {
    paths.push(url);
    response.writeHead(307, { location: url === '/mcp' ? '/mcp/' : `${elsewhere.origin}/away` }).end();
  });
  onTestFinished(() => (redirector.close(), elsewhere.close()));
  const { rig, conversation, add, server } = await startTools();
  const node = (code: string) => ({ command: process.execPath, args: ['-e', code], env: { TOKEN: SECRET } });
  await add({
    missing: { command: join(rig.dataFolder, 'absent') },
    crashing: node('console.error("Bad token", process.env.TOKEN)'),
    silent: node('process.stdin.resume()'),
    moved: { url: `${redirector.origin}/mcp` },
  });
  const waiting = rig.next('conversation', (event) => event.conversation.waitingFor);
  await rig.api.chat.send({ conversation, text: 'Hello' });
  await waiting;
  expect((await server('failed', 'missing')).problem?.message).toContain('was not found');
  expect((await server('failed', 'crashing')).problem).toMatchObject({
    message: 'Its process ended.',
    detail: 'Bad token [hidden: TOKEN]',
  });
  expect((await server('failed', 'moved')).problem?.message).toContain(
    `Redirect to ${elsewhere.origin}/away not followed`,
  );
  expect(paths).toEqual(['/mcp', '/mcp/']);
  expect((await rig.api.conversations.get({ conversation })).waitingFor).toBe('Starting tools…');
  rig.clock.advance(60_000);
  expect((await server('failed', 'silent')).problem?.message).toBe('It did not start within 60 s.');
  await rig.replyEnded(conversation);
  expect(await rig.say(conversation, 'Again')).toBe('You said: Again');
});

test('a mistake in mcp.json is named without quoting a value, and the file is left alone', async () => {
  const { rig, path, add } = await startTools();
  for (const [json, detail] of [
    [`{"mcpServers":{"a":{"env":{"K":${SECRET}}}}}`, 'not valid JSON'],
    ['{"mcpServers":{"a":{"command":"x","args":"y"}}}', 'mcpServers.a.args'],
    ['{"mcpServers":{"a":{}}}', 'either "command" or "url"'],
    ['{"mcpServers":{"a":{"url":"ftp://localhost"}}}', 'begins with https://'],
    ['{"servers":{}}', 'called "mcpServers"'],
  ]) {
    writeFileSync(path, json);
    const { problem } = await rig.api.tools.list();
    expect(problem?.detail).toContain(detail);
    expect(problem?.detail).not.toContain('planted');
    await expect(add({ b: { command: 'x' } })).rejects.toThrow('mcp.json has a mistake');
    expect(readFileSync(path, 'utf8')).toBe(json);
  }
});

test('names are safe and differ wherever the server or the tool does', () => {
  const parts = ['a', 'a_', '_a', 'a__a', 'a.a', 'a a', '折', '叠', 'a'.repeat(70), 'a'.repeat(71)];
  const names = parts.flatMap((server) => parts.map((tool) => wireName(server, tool)));
  expect(new Set(names).size).toBe(names.length);
  expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
});
