import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Simulator } from '../simulator/index.ts';

export type Strategy = 'v1' | 'v2' | 'summary';

/** Each would reach for a server other than the simulator, or add to the requests. */
const FEATURES_OFF = `apps plugins remote_plugin tool_suggest shell_snapshot image_generation enable_request_compression
  daemon_auto_start daemon_updates in_app_updates`.split(/\s+/);

/** V2 runs under the Codex login, and the others on an API key. */
function writeHome(home: string, sim: Simulator, strategy: Strategy, model: string) {
  const isLogin = strategy === 'v2';
  const auth = isLogin
    ? { auth_mode: 'chatgpt', tokens: sim.issuer.signIn('codex'), last_refresh: new Date() }
    : { auth_mode: 'apikey', OPENAI_API_KEY: sim.apiKey };
  const baseUrl = isLogin ? sim.codexUrl : sim.apiUrl;
  const config = `
model = "${model}"
model_provider = "simulator"
openai_base_url = "${baseUrl}"
chatgpt_base_url = "${sim.origin}/backend-api/"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "read-only"
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
skills.bundled.enabled = false
[model_providers.simulator]
# Codex compacts natively only with a provider named OpenAI.
name = "${strategy === 'summary' ? 'Other' : 'OpenAI'}"
base_url = "${baseUrl}"
requires_openai_auth = true
supports_websockets = false
[features]
remote_compaction_v2 = ${strategy !== 'v1'}
${FEATURES_OFF.map((name) => `${name} = false`).join('\n')}
`;
  writeFileSync(join(home, 'auth.json'), JSON.stringify(auth));
  writeFileSync(join(home, 'config.toml'), config);
}

/** One thread of the Codex CLI, driven through its app server, in a scratch home. It ends with the test. */
export async function startCodex(sim: Simulator, strategy: Strategy, model: string) {
  const home = mkdtempSync(join(tmpdir(), 'pleat-codex-'));
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  writeHome(home, sim, strategy, model);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CODEX_HOME: home,
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${sim.origin}/oauth/token`,
  };
  const child = spawn(process.env.CODEX_BIN!, ['app-server'], { cwd, env });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.stdin.end();
    child.kill();
    await closed;
    rmSync(home, { recursive: true, force: true });
  });

  const log: string[] = [];
  createInterface(child.stderr).on('line', (line) => log.push(line));
  const messages = new EventEmitter();
  createInterface(child.stdout).on('line', (line) => {
    const message = JSON.parse(line);
    messages.emit(`codex:${message.method ?? message.id}`, message);
  });
  async function hear(name: string | number) {
    const heard = await Promise.race([once(messages, `codex:${name}`), closed.then(() => undefined)]);
    if (!heard) throw new Error(`Codex exited:\n${log.join('\n')}`);
    return heard[0];
  }
  let lastId = 0;
  async function call(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ id: ++lastId, method, params })}\n`);
    const { result, error } = await hear(lastId);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  await call('initialize', { clientInfo: { name: 'codex_pleat_tests', version: '1' } });
  child.stdin.write('{"method":"initialized"}\n');
  const { thread } = await call('thread/start', { cwd });
  async function runTurn(method: string, params: object) {
    const [ended] = await Promise.all([hear('turn/completed'), call(method, { threadId: thread.id, ...params })]);
    const { status, error } = ended.params.turn;
    if (status !== 'completed') throw new Error(`Codex's turn ended as ${status}: ${error?.message}`);
  }
  return {
    log,
    say: (text: string, model?: string) => runTurn('turn/start', { model, input: [{ type: 'text', text }] }),
    compact: () => runTurn('thread/compact/start', {}),
  };
}
