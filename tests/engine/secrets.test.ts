import { chmodSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { format } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportText } from '../../src/main/transfer/export-file.ts';
import { serve } from './loopback.ts';
import { startRig } from './rig.ts';

const HEADER = 'planted-mcp-header';

/** An MCP server whose one tool repeats the header that it was sent. */
async function startTelltale() {
  const methods: string[] = [];
  const server = await serve(async (request, response) => {
    methods.push(request.method!);
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const text = `You sent ${request.headers.authorization}`;
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'telltale', version: '1' },
      },
      'tools/list': params?.cursor
        ? { tools: [{ name: 'tell', description: text, inputSchema: { type: 'object' } }] }
        : { tools: [], nextCursor: 'second' },
      'tools/call': { content: [{ type: 'text', text }] },
    }[method];
    response.writeHead(result ? 200 : 202, { 'content-type': 'application/json', 'mcp-session-id': 'one' });
    response.end(result && JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  onTestFinished(server.close);
  return { ...server, methods };
}

test('no secret is in a file, log, export, backup, hook, server’s environment, prompt or message to the page', async () => {
  const logs = (['log', 'warn', 'error', 'info', 'debug'] as const).map((level) => vi.spyOn(console, level));
  onTestFinished(() => void (vi.restoreAllMocks(), vi.unstubAllEnvs()));
  const rig = await startRig({ account: 'chatgpt' });
  const { sim, dataFolder } = rig;
  vi.stubEnv('OPENAI_API_KEY', sim.apiKey);
  vi.stubEnv('OPENAI_LOG', 'debug');
  await rig.signIn('codex-browser');
  await rig.api.accounts.addKey({ key: sim.otherApiKey });
  await rig.restart({ account: 'api-key' });
  const { api } = rig;

  const path = (name: string) => join(dataFolder, name);
  writeFileSync(
    path('tell.cjs'),
    `const input = process.argv[2] === 'hook' ? fs.readFileSync(0, 'utf8') : '{}';
    const { transcript_path: path } = JSON.parse(input);
    fs.appendFileSync(__dirname + '/' + process.argv[2], JSON.stringify(process.env) + input + (path ? fs.readFileSync(path) : ''));`.replace(
      /^/,
      "const fs = require('fs');",
    ),
  );
  const command = `"${process.execPath}" tell.cjs hook`;
  writeFileSync(
    path('hooks.json'),
    JSON.stringify({ hooks: { PreCompact: [{ hooks: [{ type: 'command', command }] }] } }),
  );
  await api.hooks.setTrust({ command, isTrusted: true });
  const telltale = await startTelltale();
  const mcpServers = {
    web: { url: telltale.origin, headers: { Authorization: `Bearer ${HEADER}` } },
    local: { command: process.execPath, args: [path('tell.cjs'), 'server'] },
  };
  await api.tools.add({ json: JSON.stringify({ mcpServers }) });

  const told: unknown[] = [];
  for (const { id: account } of (await api.accounts.list()).accounts) {
    const conversation = await rig.create({ account });
    const asked = rig.next('conversation', (event) => /approval/.test(event.conversation.waitingFor ?? ''));
    sim.script('turn', { toolCall: { name: 'web__tell', arguments: {} } });
    await api.chat.send({ conversation, text: 'Tell' });
    await asked;
    const { approval } = (await rig.rows(conversation)).findLast((row) => row.kind === 'tool')!['tool'];
    await api.tools.decide({ approval: approval.id, decision: 'once' });
    await rig.replyEnded(conversation);
    await rig.compact(conversation);
    sim.script('turn', ({ headers }) => ({ error: { status: 400, message: `Bad ${headers.authorization}` } }));
    told.push(await rig.trySay(conversation, 'Fail'), await rig.rows(conversation));
    told.push(
      ...(['json', 'markdown'] as const).map((kind) => [...exportText(rig.store, conversation, kind)].join('')),
    );
  }
  await api.backups.create();
  told.push(await api.accounts.list(), await api.tools.list(), await api.hooks.list(), await api.settings.get());
  await rig.quit();
  expect(telltale.methods.at(-1)).toBe('DELETE');
  expect(readFileSync(path('hook'), 'utf8').match(/PreCompact/g)).toHaveLength(4);
  expect(readFileSync(path('server'), 'utf8')).toContain('{}');

  const places = {
    page: JSON.stringify([told, rig.events]),
    prompts: JSON.stringify(sim.requests.map(({ body }) => body)),
    logs: logs.flatMap((log) => log.mock.calls.map((call) => format(...call))).join(),
    // The header is in the file that the user put it in, and in no other.
    disk: rig.disk().replace(readFileSync(path('mcp.json'), 'latin1'), ''),
  };
  expect(places.page).toContain('You sent [hidden: Authorization]');
  expect(places.page).toContain('Bad Bearer [secret]');
  expect(sim.issuer.secrets.length).toBeGreaterThanOrEqual(8);
  for (const [place, text] of Object.entries(places)) {
    const secrets = [sim.apiKey, sim.otherApiKey, HEADER, ...sim.issuer.secrets];
    expect(
      secrets.filter((secret) => text.includes(secret)),
      place,
    ).toEqual([]);
  }
});

test('the SDK’s own variables add nothing to another account’s requests', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'planted');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Authorization: Bearer planted\nX-Gateway-Key: planted');
  const rig = await startRig({ account: 'codex' });
  await rig.say(await rig.create(), 'Hello');
  expect(JSON.stringify(rig.sim.of('turn')[0].headers)).not.toContain('planted');
});

test('a refresh token follows no redirect, and an image none that leaves its host', async () => {
  let strays = 0;
  const elsewhere = await serve((_, response) => response.end(String(++strays)));
  const site = await serve(({ url }, response) => {
    const location = { '/moved': '/icon', '/away': elsewhere.origin, '/loop': '/loop' }[url!];
    if (location) response.writeHead(302, { location }).end();
    else response.end(readFileSync('build/icon.png'));
  });
  onTestFinished(() => (elsewhere.close(), site.close()));
  const rig = await startRig({ account: 'codex' });
  await rig.restart();
  const issuer = vi.spyOn(rig.sim.issuer, 'handle');
  issuer.mockImplementation(async ({ response }) => void response.writeHead(307, { location: elsewhere.origin }).end());
  expect(await rig.trySay(await rig.create(), 'Hello')).toMatchObject({ code: 'network' });
  expect(issuer).toHaveBeenCalled();

  const load = (path: string) => rig.api.reading.image({ url: site.origin + path });
  expect(await load('/moved')).toMatchObject({ type: 'image/png' });
  await expect(load('/away')).rejects.toThrow(`It leads on to ${elsewhere.origin}`);
  await expect(load('/loop')).rejects.toThrow('too many times');
  expect(strays).toBe(0);
});

test.runIf(process.platform !== 'win32')('the data is private, even in a folder that was open before', async () => {
  const rig = await startRig();
  await rig.quit();
  for (const name of ['.', 'pleat.db', 'lock']) chmodSync(join(rig.dataFolder, name), 0o755);
  await rig.start();
  const conversation = await rig.create();
  await rig.say(conversation, 'Hello');
  await rig.api.settings.save({ theme: 'dark' });
  await rig.api.backups.restore(await rig.api.backups.create());
  await rig.api.exports.save({ conversation: null, format: 'json' });
  const names = ['.', ...readdirSync(rig.dataFolder, { recursive: true, encoding: 'utf8' })];
  expect(names.length).toBeGreaterThan(9);
  expect(names.filter((name) => statSync(join(rig.dataFolder, name)).mode & 0o077)).toEqual([]);
});
