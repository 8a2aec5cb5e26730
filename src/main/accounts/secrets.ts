import { PleatError } from '../../shared/errors.ts';
import { Serial } from '../../shared/serial.ts';
import type { AccountRow, AccountTable } from '../store/accounts.ts';
import type { Keychain } from './keychain.ts';

export function signedOut({ kind, label }: AccountRow, detail?: string): PleatError {
  const message =
    kind === 'api-key'
      ? `Pleat no longer has the API key for ${label}. Add it again in Settings.`
      : `${label} is signed out. Sign in again in Settings.`;
  return new PleatError('signed-out', message, detail);
}

/** Each account's one lasting secret, an API key or a refresh token: in memory, and in the keychain if there is one. */
export class Secrets {
  readonly #table: AccountTable;
  readonly #keychain: Keychain;
  readonly #onChange: () => void;
  readonly #held = new Map<string, string>();
  /** Not written to the database: a keychain that is only locked can also answer with nothing. */
  readonly #missing = new Set<string>();
  /** Keychain calls run in order, so that an older secret never lands on a newer one and one prompt serves all. */
  readonly #serial = new Serial();
  #hasKeychain = true;
  #isClosed = false;

  constructor(options: { table: AccountTable; keychain: Keychain; onChange(this: void): void }) {
    this.#table = options.table;
    this.#keychain = options.keychain;
    this.#onChange = options.onChange;
  }

  /** Whether the keychain answered the last call. */
  get hasKeychain(): boolean {
    return this.#hasKeychain;
  }

  /** Asks for an entry that never exists, which no system prompts for. */
  async probe(): Promise<void> {
    await this.#keychain.get('probe').catch(() => this.#noteKeychain(false));
  }

  has(row: AccountRow): boolean {
    return this.#held.has(row.id) || (row.isSignedIn && !this.#missing.has(row.id));
  }

  async read(row: AccountRow): Promise<string> {
    const secret = this.#held.get(row.id) ?? (await this.#serial.run(() => this.#load(row)));
    if (secret === null) throw signedOut(row);
    return secret;
  }

  /** Never fails for want of a keychain: the secret then lasts until Pleat quits. */
  write(id: string, secret: string): Promise<void> {
    this.#held.set(id, secret);
    return this.#serial.run(async () => {
      const isSaved = await this.#keychain.set(this.#name(id), secret).then(
        () => true,
        () => false,
      );
      if (this.#held.get(id) !== secret) return;
      this.#table.setSignedIn(id, isSaved);
      this.#noteKeychain(isSaved);
    });
  }

  async forget(id: string): Promise<void> {
    this.#held.delete(id);
    this.#table.setSignedIn(id, false);
    await this.#serial.run(() => this.#keychain.delete(this.#name(id)).catch(() => this.#noteKeychain(false)));
  }

  /** Gives the keychain one more chance at whatever it turned down. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const [id, secret] of this.#held) {
      await this.#serial.settled();
      if (this.#table.get(id)?.isSignedIn === false) await this.write(id, secret);
    }
  }

  async #load(row: AccountRow): Promise<string | null> {
    const { id, label } = row;
    const isWanted = (): boolean => !this.#held.has(id) && this.#table.get(id)?.isSignedIn === true;
    if (isWanted()) {
      const secret = await this.#keychain.get(this.#name(id)).catch(() => undefined);
      this.#noteKeychain(secret !== undefined);
      if (secret && isWanted()) this.#held.set(id, secret);
      const wasMissing = this.#missing.has(id);
      if (secret) this.#missing.delete(id);
      else this.#missing.add(id);
      if (wasMissing !== !secret) this.#onChange();
      if (secret === undefined) {
        const otherwise = row.kind === 'api-key' ? 'add the key again' : 'sign in again';
        throw new PleatError(
          'signed-out',
          `Pleat could not open the keychain for ${label}. Unlock it and try again, or ${otherwise} in Settings.`,
        );
      }
    }
    return this.#held.get(id) ?? null;
  }

  #name(id: string): string {
    return `${this.#table.installId()}/${id}`;
  }

  #noteKeychain(hasKeychain: boolean): void {
    if (this.#hasKeychain === hasKeychain) return;
    this.#hasKeychain = hasKeychain;
    if (!this.#isClosed) this.#onChange();
  }
}
