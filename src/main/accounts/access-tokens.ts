import { PleatError, hasCode } from '../../shared/errors.ts';
import type { Clock } from '../runtime/clock.ts';
import type { AccountRow, AccountTable } from '../store/accounts.ts';
import type { Grant } from './login.ts';
import type { Secrets } from './secrets.ts';

const REFRESH_AHEAD_MS = 5 * 60_000;

interface Options {
  table: AccountTable;
  secrets: Secrets;
  clock: Clock;
  refresh(account: AccountRow, refreshToken: string): Promise<Grant>;
  onChange(): void;
}

/** One sign-in's state. Signing in again makes a new one, and the old one's refresh may then save nothing. */
interface Lease {
  access?: { token: string; refreshAt: number; expiresAt: number };
  refreshing?: Promise<string>;
}

/**
 * The logins' access tokens, which live only here. A refresh token works once, so callers share one refresh,
 * none of them can abort it, and its new refresh token is saved before any of them goes on.
 */
export class AccessTokens {
  readonly #options: Options;
  readonly #leases = new Map<string, Lease>();
  #isClosed = false;

  constructor(options: Options) {
    this.#options = options;
  }

  async get(account: AccountRow, refused?: string): Promise<string> {
    const { clock } = this.#options;
    const lease = this.#leases.get(account.id) ?? {};
    this.#leases.set(account.id, lease);
    if (lease.access?.token === refused) lease.access = undefined;
    if (lease.access && clock.now() < lease.access.refreshAt) return lease.access.token;

    lease.refreshing ??= this.#refresh(account, lease).finally(() => (lease.refreshing = undefined));
    try {
      return await lease.refreshing;
    } catch (error) {
      // A refresh ahead of time that fails need not fail the request.
      if (lease.access && clock.now() < lease.access.expiresAt) return lease.access.token;
      throw error;
    }
  }

  start(id: string, grant: Grant): Promise<void> {
    this.#leases.set(id, { access: this.#toAccess(grant) });
    return this.#options.secrets.write(id, grant.refreshToken);
  }

  /** Waits until the stored refresh token is the newest. */
  async settled(id: string): Promise<void> {
    await this.#leases.get(id)?.refreshing?.catch(() => {});
  }

  end(id: string): void {
    this.#leases.delete(id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled([...this.#leases.values()].map(async (lease) => lease.refreshing));
  }

  async #refresh(account: AccountRow, lease: Lease): Promise<string> {
    const { table, secrets } = this.#options;
    const isCurrent = (): boolean => this.#leases.get(account.id) === lease;
    if (this.#isClosed) throw new PleatError('interrupted', 'Pleat is quitting. Try again once it has reopened.');
    const refreshToken = await secrets.read(account);
    // Signed in again while the keychain was being read: that refresh token is the new lease's to spend.
    if (!isCurrent()) return this.get(account);

    const grant = await this.#options.refresh(account, refreshToken).catch(async (error: unknown) => {
      if (isCurrent() && hasCode(error, 'signed-out')) {
        lease.access = undefined;
        await secrets.forget(account.id);
        this.#options.onChange();
      }
      throw error;
    });
    if (!isCurrent()) return grant.accessToken;
    await secrets.write(account.id, grant.refreshToken);
    lease.access = this.#toAccess(grant);
    if (grant.plan && grant.plan !== account.plan) {
      table.setPlan(account.id, grant.plan);
      this.#options.onChange();
    }
    return grant.accessToken;
  }

  #toAccess({ accessToken, lifetimeMs }: Grant): Lease['access'] {
    const expiresAt = this.#options.clock.now() + lifetimeMs;
    return { token: accessToken, expiresAt, refreshAt: expiresAt - Math.min(REFRESH_AHEAD_MS, lifetimeMs / 2) };
  }
}
