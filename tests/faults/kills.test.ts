import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { listBackups } from '../../src/main/store/snapshots.ts';
import { runImport } from '../../src/main/transfer/import/run.ts';
import { seeded } from '../bench/prose.ts';
import { chat, count, file, listed } from '../engine/importing.ts';
import { type Rig, openRig } from '../engine/rig.ts';

const MOMENTS = { talking: 70, compacting: 30, importing: 50, migrating: 35, creating: 15 };
const MIGRATION = `ALTER TABLE entry ADD COLUMN mark INTEGER;\n${'UPDATE entry SET mark = coalesce(mark, 0) + 1;\n'.repeat(20)}`;
const EXPORT = Array.from({ length: 12 }, (_, index) =>
  chat(
    `Chat ${index}`,
    Array.from({ length: index === 5 ? 600 : 20 }, (_, turn) => `imported ${turn} ${'word '.repeat(100)}`),
  ),
);

async function kill(rig: Rig, plan: object) {
  const script = join(import.meta.dirname, 'victim.ts');
  const child = spawn(process.execPath, [script, JSON.stringify({ dataFolder: rig.dataFolder, ...plan })], {
    env: { ...rig.environment, NODE_COMPILE_CACHE: join(import.meta.dirname, '../../node_modules/.cache/faults') },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const news = [];
  for await (const line of createInterface(child.stdout)) {
    news.push(JSON.parse(line));
    if (news.at(-1).isDue) child.kill('SIGKILL');
  }
  expect((await closed)[1]).toBe('SIGKILL');
  return news;
}

async function expectSound(rig: Rig) {
  const { sql } = rig.store;
  expect(sql.value('PRAGMA integrity_check')).toBe('ok');
  expect(sql.all('PRAGMA foreign_key_check')).toEqual([]);
  sql.run(`INSERT INTO entry_index (entry_index) VALUES ('integrity-check')`);
  const hasText = `SELECT id FROM entry WHERE kind IN ('user', 'assistant') AND tokens > 0`;
  expect(
    sql.read(() =>
      [`${hasText} EXCEPT SELECT rowid FROM entry_index`, `SELECT rowid FROM entry_index EXCEPT ${hasText}`].flatMap(
        (query) => sql.all(query),
      ),
    ),
  ).toEqual([]);
  const stuck = [
    `entry WHERE status = 'streaming'`,
    `attempt WHERE status = 'running'`,
    `conversation WHERE is_replying OR state = 'importing'`,
  ];
  expect(stuck.map((from) => count(rig, from))).toEqual([0, 0, 0]);
  expect(await rig.api.compaction.jobs()).toEqual([]);
}

/** Returns how many steps the work has, if it got to its end. */
async function survive(work: string, path: string, moment: object) {
  const rig = await openRig({ simulator: { deltaDelayMs: 1 } });
  const migration = work === 'migrating' ? MIGRATION : undefined;
  try {
    let conversation = await rig.seed(migration ? 200 : 3);
    const before = rig.history(conversation);
    await rig.quit();
    rig.store.close();
    rig.store = undefined;
    if (work === 'creating')
      for (const name of readdirSync(rig.dataFolder))
        if (name !== 'settings.json') rmSync(join(rig.dataFolder, name), { recursive: true });
    const news = await kill(rig, { work, conversation, path, migration, ...moment });

    if (migration) (MIGRATIONS as string[]).push(migration);
    await rig.start();
    await expectSound(rig);
    if (work === 'creating') conversation = await rig.seed(3);
    const after = rig.history(conversation);
    expect(after.entries.slice(0, before.entries.length)).toEqual(before.entries);
    const { queue } = await rig.api.conversations.get({ conversation });
    const kept = [...(await rig.messages(conversation)), ...queue].map(({ text }) => text);
    for (const { said } of news) if (said) expect(kept.filter((text) => text === said)).toEqual([said]);

    if (work === 'compacting') {
      if (news.some(({ isCompacted }) => isCompacted)) expect(after.checkpoints).toHaveLength(1);
      expect(after.revision).toBe(before.revision + after.checkpoints.length);
    }
    if (migration) {
      expect(count(rig, 'entry WHERE mark IS NOT 20')).toBe(0);
      expect(listBackups(rig.dataFolder).map(({ kind }) => kind)).toEqual(['migration']);
    }
    if (work === 'importing') {
      const whole = {
        Test: 6,
        ...Object.fromEntries(EXPORT.map((each) => [each.title, Object.keys(each.mapping).length])),
      };
      expect(whole).toMatchObject(listed(rig));
      await runImport(
        { dataFolder: rig.dataFolder, paths: [path] },
        { signal: new AbortController().signal, onProgress() {} },
      );
      expect(listed(rig)).toEqual(whole);
      expect(rig.store.conversations.overview()).toHaveLength(EXPORT.length + 1);
    }
    await rig.say(conversation, 'still here');
    if (work === 'compacting') expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
    expect(rig.sim.malformed).toEqual([]);
    return news.at(-1)?.steps;
  } finally {
    if (MIGRATIONS.at(-1) === migration) (MIGRATIONS as string[]).pop();
    await rig.close();
  }
}

describe.each(Object.entries(MOMENTS))('killed while %s, it loses nothing and goes on', (work, total) => {
  const random = seeded(2027 * total);
  // One moment in each equal stretch of the work.
  const moments = Array.from({ length: total }, (_, index) => ({
    share: (index + random()) / total,
    isSudden: index % 3 > 0,
  }));
  let counting: Promise<number> | undefined;

  test.each(moments)('at $share of the way', async ({ share, isSudden }) => {
    const path = file(EXPORT);
    const steps = await (counting ??= survive(work, path, {}));
    expect(steps).toBeGreaterThan(total / 2);
    await survive(work, path, { step: 1 + Math.floor(share * steps), isSudden });
  });
});
