import { randomUUID } from 'node:crypto';
import type { AccountKind } from '../../shared/accounts.ts';
import type { Sql } from './sql.ts';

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
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Oldest first. */
  all(): AccountRow[] {
    return this.#sql
      .all<Omit<AccountRow, 'isSignedIn'> & { isSignedIn: number }>(
        `SELECT id, kind, base_url AS baseUrl, label, subject, issuer, client_id AS clientId, plan,
           is_signed_in AS isSignedIn
         FROM account ORDER BY created_at, rowid`,
      )
      .map((row) => ({ ...row, isSignedIn: row.isSignedIn === 1 }));
  }

  get(id: string): AccountRow | undefined {
    return this.all().find((row) => row.id === id);
  }

  /** Adds the account or updates it. Its kind and its URL never change. */
  put(row: AccountRow, now: number): void {
    this.#sql.run(
      `INSERT INTO account (id, kind, base_url, label, subject, issuer, client_id, plan, is_signed_in, created_at)
         VALUES (:id, :kind, :baseUrl, :label, :subject, :issuer, :clientId, :plan, :isSignedIn, :now)
         ON CONFLICT (id) DO UPDATE SET label = :label, subject = :subject, issuer = :issuer, client_id = :clientId,
           plan = :plan, is_signed_in = :isSignedIn`,
      { ...row, isSignedIn: Number(row.isSignedIn), now },
    );
  }

  setSignedIn(id: string, isSignedIn: boolean): void {
    this.#sql.run('UPDATE account SET is_signed_in = ? WHERE id = ?', Number(isSignedIn), id);
  }

  setPlan(id: string, plan: string): void {
    this.#sql.run('UPDATE account SET plan = ? WHERE id = ?', plan, id);
  }

  remove(id: string): void {
    this.#sql.run('DELETE FROM account WHERE id = ?', id);
  }

  chosenDefault(): string | undefined {
    return this.get(this.#read('default_account') ?? '')?.id;
  }

  chooseDefault(id: string): void {
    this.#write('default_account', id);
  }

  /** Keeps a client id that was issued for a sign-in which has not yet made an account. */
  keepSpareClient(issuer: string, clientId: string): void {
    this.#write(`spare_client:${issuer}`, clientId);
  }

  takeSpareClient(issuer: string): string | undefined {
    return this.#sql.write(() =>
      this.#sql.value<string>('DELETE FROM meta WHERE key = ? RETURNING value', `spare_client:${issuer}`),
    );
  }

  /** Names this install to Sign in with ChatGPT. */
  hostId(): string {
    return this.#random('host_id');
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
    this.#sql.run('INSERT OR IGNORE INTO meta (key, value) VALUES (?, ?)', key, randomUUID());
    return this.#random(key);
  }

  #write(key: string, value: string): void {
    this.#sql.run('INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)', key, value);
  }

  #read(key: string): string | undefined {
    return this.#sql.value('SELECT value FROM meta WHERE key = ?', key);
  }
}
