import type { Sql } from './sql.ts';

/** Small facts that the engine remembers, as JSON by key. */
export class Meta {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  get<T>(key: string): T | undefined {
    const json = this.#sql.value<string>('SELECT value FROM meta WHERE key = ?', key);
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  set(key: string, value: unknown): void {
    this.#sql.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
  }
}
