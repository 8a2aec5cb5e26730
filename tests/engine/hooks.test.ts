import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type Rig, type RigOptions, startRig } from './rig.ts';

const RECORD = `const input = JSON.parse(fs.readFileSync(0, 'utf8'));
  const { entries, checkpoints } = JSON.parse(fs.readFileSync(input.transcript_path, 'utf8'));
  const seen = { entries: entries.length, checkpoints: checkpoints.length, mode: fs.statSync(input.transcript_path).mode & 0o777 };
  fs.appendFileSync('calls', JSON.stringify({ ...input, ...seen, env: process.env }) + '\\n');`;
const STOP = `${RECORD} console.log('{"continue":false,"stopReason":"Not now"}')`;
const words = (count: number) => 'the little house '.repeat(count / 3);

async function start(options: RigOptions = {}) {
  const rig = await startRig({ environment: { HOME: '/home/me', MY_TOKEN: 'secret' }, ...options });
  let scripts = 0;
  const path = (name: string) => join(rig.dataFolder, name);
  const script = (source: string, fields = {}) => {
    writeFileSync(path(`${++scripts}.cjs`), `const fs = require('fs'); ${source}`);
    return { type: 'command', command: `"${process.execPath}" ${scripts}.cjs`, ...fields };
  };
  const write = (hooks: object) =>
    writeFileSync(path('hooks.json'), `\uFEFF${JSON.stringify({ hooks }, null, 1).replaceAll('\n', '\r\n')}`);
  const install = async (pre: object[], post: object[] = []) => {
    write({ PreCompact: [{ hooks: pre }], PostCompact: [{ hooks: post }] });
    await trustAll(rig);
  };
  const calls = () =>
    existsSync(path('calls'))
      ? readFileSync(path('calls'), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  const events = () => calls().map((call) => `${call.hook_event_name} ${call.trigger}`);
  const statuses = () => rig.store.sql.db.prepare('SELECT status FROM attempt ORDER BY id').pluck().all();
  return { rig, path, script, write, install, calls, events, statuses };
}

async function trustAll(rig: Rig) {
  for (const { command } of (await rig.api.hooks.list()).hooks)
    await rig.api.hooks.setTrust({ command, isTrusted: true });
}

/** A hook whose own child holds a connection to the test for as long as it lives. */
async function lingering() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const child = `require('net').connect(${(server.address() as { port: number }).port}, '127.0.0.1')`;
  return {
    source: `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { stdio: 'inherit' })`,
    started: async () => ({ died: once((await once(server, 'connection'))[0].resume(), 'close') }),
  };
}

test('hooks run around each strategy, with the transcript and without secrets', async () => {
  const { rig, script, install, calls } = await start();
  await install([script(RECORD)], [script(RECORD)]);
  for (const strategy of ['v1', 'summary', 'fresh']) {
    const conversation = await rig.seed(3);
    expect(await rig.compact(conversation, { strategy })).toMatchObject({ status: 'done', notes: [] });
    const mode = process.platform === 'win32' ? 0o666 : 0o600;
    const shared = { session_id: conversation, trigger: 'manual', cwd: rig.dataFolder, entries: 6, mode };
    expect(calls().slice(-2)).toMatchObject([
      { ...shared, hook_event_name: 'PreCompact', checkpoints: 0, env: { HOME: '/home/me' } },
      { ...shared, hook_event_name: 'PostCompact', checkpoints: 1 },
    ]);
  }
  expect(JSON.stringify(calls())).not.toMatch(/OPENAI|MY_TOKEN|PLEAT_/);
  expect(calls().filter((call) => existsSync(call.transcript_path))).toEqual([]);
});

test('only the exact command that was trusted runs, and a malformed file is named', async () => {
  const { rig, path, script, write, events } = await start();
  const notes = async () => (await rig.compact(await rig.seed(2)))?.notes;
  const hook = script(RECORD);
  const skipped = [expect.stringMatching(/PreCompact hook .* was skipped.*Settings, under Compaction/)];
  write({
    PreCompact: [
      { matcher: 'manual', hooks: [hook] },
      { matcher: '^auto$', hooks: [script(STOP)] },
    ],
    Stop: [],
  });
  expect(await notes()).toEqual(skipped);
  expect(existsSync(path('hook-transcripts'))).toBe(false);
  await trustAll(rig);
  await rig.restart();
  expect(await notes()).toEqual([]);

  write({ PreCompact: [{ hooks: [{ ...hook, command: `${hook.command} ` }] }] });
  expect(await notes()).toEqual(skipped);
  await expect(rig.api.hooks.setTrust({ command: hook.command, isTrusted: true })).rejects.toThrow('no longer');
  write({ PreCompact: [{ hooks: [hook] }] });
  await rig.api.hooks.setTrust({ command: hook.command, isTrusted: false });
  expect(await notes()).toEqual(skipped);
  expect(events()).toEqual(['PreCompact manual']);

  write({ PreCompact: [{ hooks: [{ ...hook, timeout: '5' }] }] });
  const job = await rig.compact(await rig.seed(2));
  expect(job).toMatchObject({
    status: 'done',
    notes: [expect.stringMatching(/hooks\.json.*PreCompact.0.hooks.0.timeout/)],
  });
});

test('failing hooks and messages are shown, and the compaction goes on', async () => {
  const { rig, script, install } = await start();
  await install([
    script(`console.error('disk full'); process.exitCode = 3`),
    script(`console.log('{"continue":')`),
    script(`console.log('a'.repeat(1e6))`),
    script(`console.log('{"systemMessage":"Saved"}')`),
  ]);
  const notes = [/code 3\. disk full/, /not the JSON/, /more than 64 KB/, /^Saved$/];
  expect(await rig.compact(await rig.seed(2))).toMatchObject({
    status: 'done',
    notes: notes.map((note) => expect.stringMatching(note)),
  });
});

test.each([
  ['PreCompact', 'timeout', 'done', [expect.stringContaining('ended after 5 s')]],
  ['PreCompact', 'cancel', 'cancelled', []],
  ['PostCompact', 'cancel', 'done', [expect.stringContaining('hook was cancelled')]],
])('%s: a %s ends all that the hook started, and the job is %s', async (event, how, status, notes) => {
  const { rig, path, script, write } = await start();
  const { source, started } = await lingering();
  write({ [event]: [{ hooks: [script(source, { timeout: 5 })] }] });
  await trustAll(rig);
  const conversation = await rig.seed(2);
  const starting = started();
  await rig.api.compaction.start({ conversation });
  const { died } = await starting;
  if (how === 'timeout') rig.clock.advance(5000);
  else await rig.api.compaction.cancel({ conversation });
  await died;
  expect(await rig.jobEnded(conversation)).toMatchObject({ status, notes });
  expect(rig.history(conversation).checkpoints).toHaveLength(status === 'done' ? 1 : 0);
  await rig.quit();
  expect(readdirSync(path('hook-transcripts'))).toEqual([]);
});

test('a stop before compaction makes no request, and is not asked again while there is room', async () => {
  const { rig, script, install, events, statuses } = await start({
    window: 10_000,
    settings: { compaction: { ahead: false } },
  });
  await install([script(STOP)], [script(RECORD)]);
  const conversation = await rig.seed(10, () => [words(420), words(420)]);
  await rig.say(conversation, 'one');
  while (events().length === 0) await rig.say(conversation, words(30));
  expect(await rig.job(conversation)).toMatchObject({ problem: { message: expect.stringContaining('Not now') } });
  await rig.say(conversation, 'two');
  expect(events()).toEqual(['PreCompact auto']);
  expect(statuses()).toEqual(['interrupted']);
  expect(await rig.trySay(conversation, words(1500))).toMatchObject({ code: 'hook-stopped' });
  expect(rig.sim.requests.filter((request) => request.kind === 'v1')).toEqual([]);
});

test('ahead of need, one hook runs at the start and one at the limit, where a stop ends the turn', async () => {
  const { rig, script, install, events, statuses } = await start({ window: 10_000 });
  await install([script(RECORD)], [script(STOP)]);
  const conversation = await rig.seed(10, () => [words(390), words(390)]);
  await rig.say(conversation, 'one');
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'prepared' });
  expect(events()).toEqual(['PreCompact auto']);

  const failure = await rig.trySay(conversation, words(1500));
  expect(failure).toMatchObject({ code: 'hook-stopped', message: expect.stringContaining('Not now') });
  expect(statuses()).toEqual(['completed']);
  await rig.api.chat.retry({ conversation });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect((await rig.messages(conversation)).slice(-2)).toMatchObject([{ text: words(1500) }, { kind: 'assistant' }]);
  expect(events()).toEqual(['PreCompact auto', 'PostCompact auto']);
});

test('a job in pieces runs each hook once, and Apply anyway runs the second', async () => {
  const { rig, script, install, events } = await start({ window: 4000 });
  await install([script(RECORD)], [script(RECORD)]);
  await rig.compact(await rig.seed(20, () => [words(30), words(390)]));
  expect(rig.sim.requests.filter((request) => request.kind === 'v1').length).toBeGreaterThan(1);
  expect(events()).toEqual(['PreCompact manual', 'PostCompact manual']);

  const conversation = await rig.seed(2);
  const held = rig.sim.hold('v1');
  await rig.api.compaction.start({ conversation });
  await held.reached;
  await rig.say(conversation, 'meanwhile');
  held.release();
  await rig.jobEnded(conversation);
  expect(events()).toHaveLength(3);
  await rig.api.compaction.choose({ conversation, choice: 'apply-anyway' });
  expect(await rig.jobEnded(conversation)).toMatchObject({ status: 'done' });
  expect(events().slice(2)).toEqual(['PreCompact manual', 'PostCompact manual']);
});

test('Continue now runs both hooks', async () => {
  const { rig, script, install, events } = await start({ window: 4000, settings: { compaction: { auto: false } } });
  await install([script(RECORD)], [script(RECORD)]);
  const conversation = await rig.seed(20, () => [words(30), words(390)]);
  expect(await rig.trySay(conversation, 'hello')).toMatchObject({ code: 'overflow' });
  await rig.api.chat.choose({ conversation, choice: 'skip' });
  expect((await rig.replyEnded(conversation)).failure).toBeNull();
  expect(await rig.job(conversation)).toMatchObject({ strategy: 'skip', status: 'done' });
  expect(events()).toEqual(['PreCompact auto', 'PostCompact auto']);
});
