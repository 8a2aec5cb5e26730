import { expect, test } from 'vitest';
import { textOf } from '../../src/main/history/items.ts';
import type { Reply } from '../simulator/index.ts';
import { choose, words } from './lifecycle.ts';
import { startRig } from './rig.ts';

const TURNS = 2000;
const FAULTS: Reply[] = [
  { error: { status: 429, code: 'rate_limit_exceeded' } },
  { error: { status: 500 } },
  { error: { status: 503 } },
  { error: { status: 400, code: 'context_length_exceeded' } },
  { failed: 'server_error' },
  { cut: 'close' },
  { cut: 'reset', after: 'headers' },
  { cut: 'close', after: 'reasoning' },
  { compactionItems: 0, text: '' },
  { compactionItems: 2 },
  { incomplete: 'max_output_tokens', text: 'Half' },
];

function seeded(seed: number) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

test(
  '2,000 turns with faults, switches and restarts: nothing malformed, lost or stuck',
  { timeout: 240_000 },
  async () => {
    const random = seeded(Number(process.env.SOAK_SEED ?? 2027));
    const pick = <T>(list: readonly T[]) => list[Math.floor(random() * list.length)];
    const tool = {
      name: 'read',
      description: 'Reads',
      parameters: { type: 'object' },
      run: () => words(pick([20, 200, 900, 6000])),
    };
    const windows = { 'gpt-6-sol': 6000, 'gpt-6-luna': 3000, 'gpt-5.6-sol': 4500, 'gpt-5.5': 4500 };
    const rig = await startRig({ account: 'codex', tools: [tool], simulator: { contextWindow: 6000, windows } });
    await rig.signIn('chatgpt');
    for (const key of [rig.sim.apiKey, rig.sim.otherApiKey]) await rig.api.accounts.addKey({ key });
    const { accounts } = await rig.api.accounts.list();

    let isCalm = false;
    for (const kind of ['turn', 'v1', 'v2', 'in-stream', 'summary'] as const) {
      rig.sim.always(kind, ({ body }) => {
        const dice = random();
        if (isCalm) return undefined;
        if (dice < 0.07) return pick(FAULTS);
        const isEncrypted = body.input.some((item) => item.encrypted_content);
        if (dice < 0.08 && isEncrypted) return { error: { status: 400, code: 'invalid_encrypted_content' } };
        return kind === 'turn' && dice > 0.9 ? { toolCall: { name: 'read', arguments: {} } } : undefined;
      });
    }

    const conversation = await rig.create({ model: 'gpt-6-sol' });
    const said: string[] = [];
    const failures = new Set<string>();
    for (let turn = 1; turn <= TURNS; turn++) {
      const dice = random();
      if (dice < 0.02) {
        const account = dice < 0.008 ? pick(accounts) : undefined;
        const model = pick(Object.keys(windows).filter((id) => id !== 'gpt-5.5' || account?.kind === 'api-key'));
        await rig.api.conversations.update({ conversation, changes: { model, account: account?.id } });
      } else if (dice < 0.03) {
        rig.writeSettings({ compaction: { strategy: pick(['auto', 'auto', 'summary']), ahead: random() < 0.8 } });
      } else if (dice < 0.04) await rig.restart();
      else if (dice < 0.05) await rig.api.compaction.cancel({ conversation });
      else if (dice < 0.06) {
        await rig.api.compaction
          .start({ conversation })
          .catch(({ data }) => expect(data.code).toMatch(/busy|nothing-to-compact/));
      }

      said.push(`turn ${turn} ${words(pick([3, 10, 40, 120, 400]))}`);
      await rig.api.chat.send({ conversation, text: said.at(-1) });
      if (random() < 0.02) await (random() < 0.5 ? rig.api.chat.stop({ conversation }) : rig.restart());

      // Once the server behaves, doing what the app offers must bring a reply.
      let { failure } = await rig.replyEnded(conversation);
      isCalm = true;
      for (let tries = 0; failure; tries++) {
        failures.add(failure.code);
        expect(tries, `stuck at turn ${turn}: ${failure.message}`).toBeLessThan(3);
        const isLong = /about \d\d+ requests/.test(failure.message);
        if (failure.choices) failure = await choose(rig, conversation, isLong ? 'skip' : pick(failure.choices));
        else {
          await rig.api.chat.retry({ conversation });
          ({ failure } = await rig.replyEnded(conversation));
        }
      }
      isCalm = false;
      rig.events.length = 0;
    }
    await rig.jobEnded(conversation);

    const { entries, checkpoints } = rig.history(conversation);
    expect(entries.filter((entry) => entry.kind === 'user').map((entry) => textOf(entry.item))).toEqual(said);
    expect(entries.filter((entry) => entry.status === 'streaming')).toEqual([]);
    expect(rig.store.sql.value(`SELECT count(*) = max(id) FROM entry`)).toBe(1);
    expect(rig.store.sql.value(`SELECT count(*) FROM attempt WHERE status = 'running'`)).toBe(0);
    expect(rig.store.sql.value('PRAGMA integrity_check')).toBe('ok');
    expect([...new Set(checkpoints.map(({ strategy }) => strategy))].sort()).toEqual([
      'in-stream',
      'skip',
      'summary',
      'v1',
      'v2',
    ]);
    expect([...failures]).toEqual(expect.arrayContaining(['cut-stream', 'needs-compaction', 'interrupted']));
  },
);
