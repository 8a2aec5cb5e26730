import type { SignInStep } from '../../shared/accounts.ts';
import type { Clock } from '../runtime/clock.ts';
import type { AccountRow, AccountTable } from '../store/accounts.ts';
import type { Endpoints } from './endpoints.ts';

export interface LoginContext {
  fetch: typeof fetch;
  clock: Clock;
  endpoints: Endpoints;
  table: AccountTable;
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

/** Tells the user what to do. A flow calls it once. */
export type Prompt = (step: Exclude<SignInStep, { step: 'done' }>) => void;

/** One way to sign in. It stores no account and no secret. `renewed` is the account that is signing in again. */
export type SignInFlow = (
  context: LoginContext,
  prompt: Prompt,
  signal: AbortSignal,
  renewed?: AccountRow,
) => Promise<SignedIn>;

/** Spends the refresh token. Fails with 'signed-out' only when that token will never work again. */
export type Refresh = (context: LoginContext, account: AccountRow, refreshToken: string) => Promise<Grant>;
