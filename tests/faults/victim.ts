// Does one kind of work in a process of its own, reports what was acknowledged, and is killed at the chosen step.
import { writeSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { openStore } from '../../src/main/store/store.ts';

const { work, dataFolder, conversation, path, migration, step, isSudden } = JSON.parse(process.argv[2]);
const tell = (news: object) => writeSync(1, `${JSON.stringify(news)}\n`);

let steps = 0;
/** A sudden death falls between two statements. The parent's signal comes a little later, often inside one. */
function tick() {
  if (++steps !== step) return null;
  if (isSudden) process.kill(process.pid, 'SIGKILL');
  tell({ isDue: true });
  return null;
}

function countSteps() {
  const statement = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'));
  const { run } = statement;
  statement.run = function (...parameters) {
    tick();
    const result = run.apply(this, parameters);
    tick();
    return result;
  };
}

async function startApi() {
  const { createRouterClient } = await import('@orpc/server');
  const { startEngine } = await import('../../src/main/engine.ts');
  const api = createRouterClient(startEngine({ dataFolder, version: '0', fetch, environment: process.env }).router);
  const events = await api.events();
  await events.next();
  async function until(test) {
    while (!test((await events.next()).value));
  }
  countSteps();
  return { api, until };
}

function migrate() {
  const { exec } = Database.prototype;
  Database.prototype.exec = function (sql) {
    if (!MIGRATIONS.includes(sql)) return exec.call(this, sql);
    this.function('tick', tick);
    // A small cache makes the unfinished transaction spill into the log.
    this.pragma('cache_size = 2');
    return exec.call(this, sql.replace(/;\n(?=\s*(CREATE|UPDATE|ALTER))/g, '; SELECT tick();\n'));
  };
  countSteps();
  if (migration) (MIGRATIONS as string[]).push(migration);
  openStore(dataFolder, 'host').close();
}

const WORK = {
  async talking() {
    const { api, until } = await startApi();
    for (const text of ['first', 'second']) {
      await api.chat.send({ conversation, text });
      tell({ said: text });
      await api.chat.sendOrQueue({ conversation, text: `${text}, queued` });
      tell({ said: `${text}, queued` });
      await until((event) => event.type === 'reply-ended');
      tell({ said: `You said: ${text}, queued` });
    }
  },
  async compacting() {
    const { api, until } = await startApi();
    await api.compaction.start({ conversation });
    await until((event) => event.type === 'job' && event.job.status === 'done');
    tell({ isCompacted: true });
  },
  async importing() {
    const { runImport } = await import('../../src/main/transfer/import/run.ts');
    countSteps();
    await runImport({ dataFolder, paths: [path] }, { signal: new AbortController().signal, onProgress() {} });
  },
  migrating: migrate,
  creating: migrate,
};

await WORK[work]();
tell({ steps });
process.kill(process.pid, 'SIGKILL');
