import { readFileSync, writeFileSync } from 'node:fs';
import { databasePath, withDatabase } from '../../src/main/store/snapshots.ts';

const GUARDED = ['entry', 'conversation', 'draft', 'checkpoint', 'attempt'].flatMap((table) =>
  ['INSERT', 'UPDATE'].map((change) => ({ name: `full_${change}_${table}`, when: `${change} ON ${table}` })),
);

/** On any system, a table that has run out of ids gives the error of a full disk. Returns what makes room again. */
export function fillDisk(dataFolder: string) {
  const run = (statements: string[]) =>
    withDatabase(databasePath(dataFolder), (db) => void db.exec(`BEGIN IMMEDIATE; ${statements.join(';')}; COMMIT`));
  run([
    'CREATE TABLE spent (id INTEGER PRIMARY KEY AUTOINCREMENT)',
    'INSERT INTO spent VALUES (9223372036854775807)',
    ...GUARDED.map(
      ({ name, when }) => `CREATE TRIGGER ${name} BEFORE ${when} BEGIN INSERT INTO spent VALUES (NULL); END`,
    ),
  ]);
  return () => run([...GUARDED.map(({ name }) => `DROP TRIGGER ${name}`), 'DROP TABLE spent']);
}

/** Overwrites the page of a closed database that holds this text. */
export function damagePageWith(dataFolder: string, text: string) {
  const bytes = readFileSync(databasePath(dataFolder));
  for (let at; (at = bytes.indexOf(text)) >= 0;) bytes.fill(7, at - (at % 4096), at - (at % 4096) + 4096);
  writeFileSync(databasePath(dataFolder), bytes);
}
