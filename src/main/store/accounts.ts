import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import type { AccountKind } from '../../shared/accounts.ts';

/** What is stored of an account. None of it is secret. */
export interface AccountRow {
  id: string;
  kind: AccountKind;
  baseUrl: string;
  label: string;
  /** Who this is at the endpoint: a login's user, or a salted hash of a key. Null for a server that takes no key. */
  subject: string | null;
  /** Where a login's refresh token came from, and the only place it goes. */
  issuer: string | null;
  clientId: string | null;
  plan: string | null;
  /** Whether the keychain was given its current secret, so that it outlasts this process. */
  isSignedIn: boolean;
}

export class AccountTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Oldest first. */
  all(): AccountRow[] {
    return this.#db
      .prepare<[], Omit<AccountRow, 'isSignedIn'> & { isSignedIn: number }>(
        `SELECT id, kind, base_url AS baseUrl, label, subject, client_id AS clientId, plan, is_signed_in AS isSignedIn,
           (SELECT value FROM meta WHERE key = 'issuer/' || account.id) AS issuer
         FROM account ORDER BY created_at, rowid`,
      )
      .all()
      .map((row) => ({ ...row, isSignedIn: row.isSignedIn === 1 }));
  }

  get(id: string): AccountRow | undefined {
    return this.all().find((row) => row.id === id);
  }

  /** Adds the account or updates it. Its kind and its URL never change. */
  put(row: AccountRow, now: number): void {
    this.#db
      .transaction(() => {
        this.#db
          .prepare(
            `INSERT INTO account (id, kind, base_url, label, subject, client_id, plan, is_signed_in, created_at)
             VALUES (:id, :kind, :baseUrl, :label, :subject, :clientId, :plan, :isSignedIn, :now)
             ON CONFLICT (id) DO UPDATE SET
               label = :label, subject = :subject, client_id = :clientId, plan = :plan, is_signed_in = :isSignedIn`,
          )
          .run({ ...row, isSignedIn: Number(row.isSignedIn), now });
        if (row.issuer) this.#write(`issuer/${row.id}`, row.issuer);
      })
      .immediate();
  }

  setSignedIn(id: string, isSignedIn: boolean): void {
    this.#db.prepare('UPDATE account SET is_signed_in = ? WHERE id = ?').run(Number(isSignedIn), id);
  }

  setPlan(id: string, plan: string): void {
    this.#db.prepare('UPDATE account SET plan = ? WHERE id = ?').run(plan, id);
  }

  remove(id: string): void {
    this.#db
      .transaction(() => {
        this.#db.prepare('DELETE FROM account WHERE id = ?').run(id);
        this.#db
          .prepare(`DELETE FROM meta WHERE key = 'issuer/' || :id OR (key = 'default_account' AND value = :id)`)
          .run({ id });
      })
      .immediate();
  }

  chosenDefault(): string | undefined {
    return this.#read('default_account');
  }

  chooseDefault(id: string): void {
    this.#write('default_account', id);
  }

  salt(): string {
    return this.#random('salt');
  }

  /** Tells this data folder's keychain entries from another's. */
  installId(): string {
    return this.#random('install_id');
  }

  /** Made on first use. When two processes race, both end up with the first one's. */
  #random(key: string): string {
    const value = this.#read(key);
    if (value !== undefined) return value;
    this.#db.prepare('INSERT OR IGNORE INTO meta (key, value) VALUES (?, ?)').run(key, randomUUID());
    return this.#random(key);
  }

  #read(key: string): string | undefined {
    return this.#db.prepare<[string], string>('SELECT value FROM meta WHERE key = ?').pluck().get(key);
  }

  #write(key: string, value: string): void {
    this.#db.prepare('INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)').run(key, value);
  }
}
