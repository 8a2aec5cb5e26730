/** `codex` is the Codex login; `chatgpt` is Sign in with ChatGPT. */
export type AccountKind = 'api-key' | 'codex' | 'chatgpt';

/** The id of the account made from OPENAI_API_KEY and OPENAI_BASE_URL. */
export const ENVIRONMENT_ACCOUNT = 'environment';

export const OPENAI_URL = 'https://api.openai.com/v1';

/** All that the renderer may know of an account. It holds no secret. */
export interface Account {
  id: string;
  kind: AccountKind;
  /** An email address, or the endpoint's host. */
  label: string;
  baseUrl: string;
  plan: string | null;
  /** False once its secret is gone or refused for good. Signing in again keeps the account. */
  isSignedIn: boolean;
}

export interface AccountList {
  accounts: Account[];
  /** The account that a new conversation starts on. */
  defaultAccount: string | null;
  /** Without a keychain, secrets last only until Pleat quits. */
  hasKeychain: boolean;
}

export const SIGN_IN_METHODS = ['chatgpt', 'codex-browser', 'codex-device'] as const;
export type SignInMethod = (typeof SIGN_IN_METHODS)[number];

export type SignInStep =
  | { step: 'browser'; url: string }
  | { step: 'device'; url: string; code: string }
  | { step: 'done'; account: Account };
