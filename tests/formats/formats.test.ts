import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { databasePath } from '../../src/main/store/snapshots.ts';
import { folder } from '../engine/importing.ts';
import { Rig, memoryKeychain, outline } from '../engine/rig.ts';
import { startSimulator } from '../simulator/index.ts';
import { databaseOf, dump, dumpOf } from './fixture.ts';

const FORMATS = MIGRATIONS.map((_, index) => index + 1);

/** Even reading a database leaves files beside it. */
function openCopy(format: number, dataFolder: string) {
  expect(existsSync(databaseOf(format)), 'A new migration needs its fixture: run "npm run fixture".').toBe(true);
  copyFileSync(databaseOf(format), databasePath(dataFolder));
  return new Database(databasePath(dataFolder));
}

function schemaOf(db: Database.Database) {
  const schema = db.prepare('SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name').pluck().all();
  db.close();
  return schema.join(';\n');
}

describe.each(FORMATS)('format %i', (format) => {
  test('its migration is as it was released', () => {
    const migrated = new Database(':memory:').exec(MIGRATIONS.slice(0, format).join(';'));
    const advice =
      'A released migration must not be edited: people’s databases have already run it. Add a migration instead. ' +
      'Only if this one was never released, run "npm run fixture".';
    expect(schemaOf(migrated), advice).toBe(schemaOf(openCopy(format, folder({}))));
  });

  test('its database opens whole, is searched, and goes on from its checkpoints', async () => {
    const sim = await startSimulator();
    const rig = new Rig(sim, { account: 'none', keychain: { ...memoryKeychain(), get: async () => sim.apiKey } });
    onTestFinished(() => rig.close());
    // The simulator's port differs with each run.
    openCopy(format, rig.dataFolder).exec(`UPDATE account SET base_url = '${sim.apiUrl}'`).close();
    await rig.start();

    // A later release may say more about each thing, but never less.
    const expected = JSON.parse(readFileSync(dumpOf(format), 'utf8'));
    expect(await dump(rig)).toMatchObject(expected);
    expect(rig.store.sql.value('PRAGMA integrity_check')).toBe('ok');
    expect(rig.store.sql.all('PRAGMA foreign_key_check')).toEqual([]);

    const [notes, trip] = expected.conversations.map(({ conversation }) => conversation);
    const found = async (query: string) =>
      (await rig.api.search.find({ query, limit: 1 })).hits.map(({ conversation }) => conversation);
    for (const query of ['紅葉', '서울', 'cafe', 'ferry', 'fares']) expect(await found(query), query).toEqual([trip]);
    expect(await found('xylophone')).toEqual([]);

    expect(await rig.say(trip, 'What is my locker?')).toBe('Your locker is 4711.');
    const request = sim.of('turn').at(-1);
    expect(outline(request)).toContain('compaction');
    expect(JSON.stringify(request.body)).toContain('No flights.');
    expect(await rig.say(notes, 'What is my dog?')).toBe('Your dog is Rex.');
    expect(JSON.stringify(sim.of('turn').at(-1).body)).toContain('The user said: my dog is Rex.');
    expect(sim.malformed).toEqual([]);
  });
});
