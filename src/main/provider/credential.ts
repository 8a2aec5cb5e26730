import type { AccountKind } from '../../shared/accounts.ts';

/** All that the provider knows of an account. */
export interface Credential {
  kind: AccountKind;
  baseUrl: string;
  /** Sent as `chatgpt-account-id` under the Codex login. */
  chatGptAccount?: string;
  /** The account's id, under which its plan's limits are kept. */
  account?: string;
  /** The bearer token. With `refused`, one to replace it, or that same one when there is no other. */
  token(refused?: string): Promise<string>;
}
