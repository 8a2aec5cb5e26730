import { createHmac, randomUUID } from 'node:crypto';
import {
  type Account,
  type AccountKind,
  type AccountList,
  ENVIRONMENT_ACCOUNT,
  type SignInMethod,
  type SignInStep,
} from '../../shared/accounts.ts';
import { PleatError } from '../../shared/errors.ts';
import type { Credential } from '../provider/credential.ts';
import type { Clock } from '../runtime/clock.ts';
import type { AccountRow, AccountTable } from '../store/accounts.ts';
import { AccessTokens } from './access-tokens.ts';
import { parseBaseUrl, parseKey } from './api-key.ts';
import * as codex from './codex-login.ts';
import { type Environment, readEndpoints } from './endpoints.ts';
import { environmentAccess } from './environment.ts';
import type { Keychain } from './keychain.ts';
import type { LoginContext, Refresh, SignInFlow, SignedIn } from './login.ts';
import { Secrets, signedOut } from './secrets.ts';

/** Loaded on first use, to keep the OAuth library out of start-up. */
const chatGpt = (): Promise<typeof import('./chatgpt-login.ts')> => import('./chatgpt-login.ts');

const FLOWS: Record<SignInMethod, SignInFlow> = {
  chatgpt: async (...call) => (await chatGpt()).signIn(...call),
  'codex-browser': codex.signInByBrowser,
  'codex-device': codex.signInByDevice,
};
const REFRESHES: Partial<Record<AccountKind, Refresh>> = {
  chatgpt: async (...call) => (await chatGpt()).refresh(...call),
  codex: codex.refresh,
};

const SIGN_IN_MINUTES = 15;
/** A keychain that is slower than this to answer is reported through `onChange` instead. */
const PROBE_WAIT_MS = 150;

export interface Access {
  account: Account;
  /** What encrypted items are bound to. */
  identity: string;
  credential: Credential;
}

export interface AccountsOptions {
  table: AccountTable;
  keychain: Keychain;
  fetch: typeof fetch;
  clock: Clock;
  environment: Environment;
  /** Fails with a PleatError for a wrong key or an endpoint that cannot be reached. */
  checkKey(credential: Credential, signal?: AbortSignal): Promise<void>;
  onChange(this: void): void;
}

export class Accounts {
  readonly #options: AccountsOptions;
  readonly #table: AccountTable;
  readonly #context: LoginContext;
  readonly #secrets: Secrets;
  readonly #tokens: AccessTokens;
  readonly #environment: Access | null;
  #probe: Promise<void> | undefined;
  #signingIn: AbortController | undefined;

  constructor(options: AccountsOptions) {
    const { table, fetch, clock, environment } = options;
    this.#options = options;
    this.#table = table;
    this.#context = { fetch, clock, table, endpoints: readEndpoints(environment) };
    this.#secrets = new Secrets(options);
    this.#tokens = new AccessTokens({
      ...options,
      secrets: this.#secrets,
      refresh: (row, token) => REFRESHES[row.kind]?.(this.#context, row, token) ?? Promise.reject(signedOut(row)),
    });
    this.#environment = environmentAccess(environment, this.#context.endpoints.api, (...parts) => this.#hash(...parts));
  }

  /** Reads no secret, so it never makes the keychain prompt. */
  async list(): Promise<AccountList> {
    await (this.#probe ??= this.#probeKeychain());
    const accounts = this.#all().map(({ account }) => account);
    return { accounts, defaultAccount: this.defaultId(), hasKeychain: this.#secrets.hasKeychain };
  }

  defaultId(): string | null {
    return this.#environment?.account.id ?? this.#table.chosenDefault() ?? this.#table.all()[0]?.id ?? null;
  }

  /** A null id is the default account. One that is signed out still has an identity: only its token fails. */
  access(id: string | null): Access {
    const wanted = id ?? this.defaultId();
    if (wanted === null)
      throw new PleatError('no-account', 'Add an API key or sign in with ChatGPT in Settings first.');
    if (wanted !== ENVIRONMENT_ACCOUNT) return this.#toAccess(this.#row(wanted));
    if (this.#environment) return this.#environment;
    throw new PleatError(
      'no-account',
      'This conversation uses OPENAI_API_KEY, which is not set. Start Pleat with it set, or choose another account.',
    );
  }

  /** The key that may compact a ChatGPT conversation: one for OpenAI's own API, or else the environment's. */
  apiKeyAccess(): Access | null {
    const keys = this.#all().filter(({ account }) => account.kind === 'api-key' && account.isSignedIn);
    const atOpenAi = keys.filter(({ account }) => account.baseUrl === this.#context.endpoints.api);
    return (
      atOpenAi.find(({ account }) => account.id === this.defaultId()) ??
      atOpenAi[0] ??
      keys.find(({ account }) => account.id === ENVIRONMENT_ACCOUNT) ??
      null
    );
  }

  /** Checks the key, then stores it. With `account`, it replaces that account's key. */
  async addKey(input: { key: string; baseUrl?: string; account?: string }, signal?: AbortSignal): Promise<Account> {
    const { api } = this.#context.endpoints;
    const replaced = input.account === undefined ? undefined : this.#row(input.account);
    const key = parseKey(input.key);
    const baseUrl = parseBaseUrl(input.baseUrl ?? '', replaced?.baseUrl ?? api);
    if (replaced && (replaced.kind !== 'api-key' || replaced.baseUrl !== baseUrl)) {
      throw new PleatError('invalid-input', 'An account keeps its endpoint. Add this key as a new account instead.');
    }
    if (!key && baseUrl === api) throw new PleatError('invalid-input', 'Paste an API key. OpenAI’s begin with “sk-”.');
    await this.#options.checkKey({ kind: 'api-key', baseUrl, token: async () => key }, signal);
    signal?.throwIfAborted();

    const subject = key ? this.#hash(key) : null;
    const id = replaced?.id ?? this.#idForKey(baseUrl, subject);
    const label = new URL(baseUrl).host;
    this.#table.put(
      { id, kind: 'api-key', baseUrl, label, subject, issuer: null, clientId: null, plan: null, isSignedIn: false },
      this.#options.clock.now(),
    );
    if (key) await this.#secrets.write(id, key);
    else if (replaced) await this.#secrets.forget(id);
    this.#options.onChange();
    return this.access(id).account;
  }

  /** One sign-in runs at a time: a new one ends the last, which may be holding the port. */
  async *signIn(method: SignInMethod, signal: AbortSignal, account?: string): AsyncGenerator<SignInStep> {
    const { clock } = this.#options;
    const renewed = account === undefined ? undefined : this.#row(account);
    this.#signingIn?.abort(new PleatError('sign-in-failed', 'A newer sign-in took this one’s place. Finish that one.'));
    const attempt = (this.#signingIn = new AbortController());
    const ended = AbortSignal.any([signal, attempt.signal]);
    ended.throwIfAborted();
    const callOff = clock.after(SIGN_IN_MINUTES * 60_000, () =>
      attempt.abort(
        new PleatError('sign-in-failed', `The sign-in was not finished in ${SIGN_IN_MINUTES} minutes. Start it again.`),
      ),
    );
    const finish = async ({ account, grant }: SignedIn): Promise<SignInStep> => {
      ended.throwIfAborted();
      // Derived, so that conversations find their account again even after it was removed.
      const id = this.#hash(account.kind, account.baseUrl, account.subject);
      this.#table.put({ ...account, id, plan: grant.plan, isSignedIn: false }, clock.now());
      await this.#tokens.start(id, grant);
      this.#options.onChange();
      return { step: 'done', account: this.access(id).account };
    };
    // The flow runs by itself, so that the browser gets its answer however slowly the steps are read.
    let done!: Promise<SignInStep>;
    try {
      yield await new Promise<SignInStep>((prompt, fail) => {
        done = FLOWS[method](this.#context, prompt, ended, renewed).then(finish).finally(callOff);
        done.catch(fail);
      });
      yield await done;
    } finally {
      attempt.abort();
    }
  }

  setDefault(id: string): void {
    // The environment's account is the default for as long as it exists, and is never stored.
    if (this.access(id) === this.#environment) return;
    this.#table.chooseDefault(id);
    this.#options.onChange();
  }

  async remove(id: string): Promise<void> {
    if (id === ENVIRONMENT_ACCOUNT) {
      throw new PleatError('invalid-input', 'To remove this account, start Pleat without OPENAI_API_KEY.');
    }
    const row = this.#table.get(id);
    let revocable: string | undefined;
    if (row?.kind === 'chatgpt') {
      await this.#tokens.settled(id);
      revocable = await this.#secrets.read(row).catch(() => undefined);
    }
    this.#tokens.end(id);
    this.#table.remove(id);
    await this.#secrets.forget(id);
    this.#options.onChange();
    // Being offline must not keep an account on this computer.
    if (row && revocable) await (await chatGpt()).revoke(this.#context, row, revocable).catch(() => {});
  }

  /** Waits for a running refresh: the old refresh token is already spent, so losing the new one would sign out. */
  async close(): Promise<void> {
    this.#signingIn?.abort();
    await this.#tokens.close();
    await this.#secrets.close();
  }

  #all(): Access[] {
    const stored = this.#table.all().map((row) => this.#toAccess(row));
    return this.#environment ? [this.#environment, ...stored] : stored;
  }

  #row(id: string): AccountRow {
    const row = this.#table.get(id);
    if (row) return row;
    throw new PleatError(
      'no-account',
      'That account was removed. Add it again in Settings, or choose another account.',
    );
  }

  #toAccess(row: AccountRow): Access {
    const { id, kind, label, baseUrl, plan } = row;
    const chatGptAccount = kind === 'codex' ? codex.chatGptAccountOf(row) : undefined;
    return {
      account: { id, kind, label, baseUrl, plan, isSignedIn: row.subject === null || this.#secrets.has(row) },
      identity: id,
      credential: { kind, baseUrl, account: id, chatGptAccount, token: (refused) => this.#token(id, refused) },
    };
  }

  /** Looks the account up afresh, so that work under way follows a new key, a new sign-in or a removal. */
  async #token(id: string, refused?: string): Promise<string> {
    const row = this.#row(id);
    if (row.kind !== 'api-key') return this.#tokens.get(row, refused);
    return row.subject === null ? '' : this.#secrets.read(row);
  }

  /** The same key is the same account, even after a removal, unless that account has since been given another key. */
  #idForKey(baseUrl: string, subject: string | null): string {
    const same = this.#table.all().find((row) => row.baseUrl === baseUrl && row.subject === subject);
    const derived = this.#hash('api-key', baseUrl, subject);
    return same?.id ?? (this.#table.get(derived) ? randomUUID() : derived);
  }

  #hash(...parts: (string | null)[]): string {
    return createHmac('sha256', this.#table.salt()).update(JSON.stringify(parts)).digest('hex').slice(0, 32);
  }

  async #probeKeychain(): Promise<void> {
    // A saved secret shows that there is a keychain, and spares start-up from loading it.
    if (this.#table.all().some((row) => row.isSignedIn)) return;
    await new Promise<void>((resolve) => {
      const callOff = this.#options.clock.after(PROBE_WAIT_MS, resolve);
      void this.#secrets.probe().finally(callOff).then(resolve);
    });
  }
}
