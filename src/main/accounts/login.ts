import type { SignInStep } from '../../shared/accounts.ts';
import type { Clock } from '../clock.ts';
import type { AccountRow } from '../store/accounts.ts';
import type { Endpoints } from './endpoints.ts';

export interface LoginContext {
  fetch: typeof fetch;
  clock: Clock;
  endpoints: Endpoints;
}

/** What an issuer hands over, at sign-in and at each refresh. */
export interface Grant {
  accessToken: string;
  lifetimeMs: number;
  refreshToken: string;
  plan: string | null;
}

export interface SignedIn {
  account: Omit<AccountRow, 'id' | 'isSignedIn' | 'plan'>;
  grant: Grant;
}

/** One way to sign in. It yields what the user has to do, and stores nothing. */
export type SignInFlow = (
  context: LoginContext,
  signal: AbortSignal,
) => AsyncGenerator<Exclude<SignInStep, { step: 'done' }>, SignedIn>;

/** Spends the refresh token. Fails with 'signed-out' only when that token will never work again. */
export type Refresh = (context: LoginContext, account: AccountRow, refreshToken: string) => Promise<Grant>;
