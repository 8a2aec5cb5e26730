import { type Gate, type Gatekeeper, createGate } from './gate.ts';
import { type Grant, type Grants, OAuthError, PLAN_SCOPE, type Tokens, type User, challengeOf } from './grants.ts';
import { type Exchange, randomId, sendJson } from './http.ts';
import { jwks } from './jwt.ts';

const CODEX_CLIENT_ID = 'app_EMoamEEZ73f0CkXaXp7hrann';
const CODEX_SCOPE = 'openid profile email offline_access';
const CHATGPT_SCOPE = `${CODEX_SCOPE} resource.invoke ${PLAN_SCOPE}`;
const RESOURCE = 'https://api.openai.com/v1';
const DEVICE_PAGE = `<!doctype html><title>Simulated sign-in</title>
<form method="post"><label>Code <input name="user_code"></label> <button>Continue</button></form>`;

type Login = Grant['credential'];

function demand(holds: unknown, message: string, code = 'invalid_request'): asserts holds {
  if (!holds) throw new OAuthError(code, message);
}

/** The OAuth issuer for the Codex login and for Sign in with ChatGPT. Its user consents at once. */
export class Issuer {
  /** Who signs in next. */
  user: User = { email: 'ada@example.com', accountId: 'account-ada', plan: 'plus' };
  accessTokenSeconds = 3600;
  deviceIntervalSeconds = 1;
  /** Refresh requests received, failed ones included. */
  refreshes = 0;
  revocations = 0;
  /** The query of every visit to an authorization page. */
  readonly authorizations: URLSearchParams[] = [];

  readonly #url: string;
  readonly #grants: Grants;
  readonly #clients = new Set<string>();
  readonly #devices = new Map<string, { userCode: string; approvedBy?: User }>();
  readonly #heldRefreshes: Gatekeeper<void>[] = [];
  #denies = false;
  #withholdsPlan = false;

  constructor(url: string, grants: Grants) {
    this.#url = url;
    this.#grants = grants;
  }

  /** Every token issued so far. */
  get secrets(): string[] {
    return this.#grants.secrets;
  }

  /** Approves the device codes that are waiting, or only the one named. */
  approveDevice(userCode?: string): void {
    const waiting = [...this.#devices.values()].filter((device) => !userCode || device.userCode === userCode);
    demand(waiting.length > 0, 'No such device code is waiting.');
    for (const device of waiting) device.approvedBy = { ...this.user };
  }

  denyNext(): void {
    this.#denies = true;
  }

  /** The next Sign in with ChatGPT succeeds without the right to use the plan. */
  withholdPlanScope(): void {
    this.#withholdsPlan = true;
  }

  expireAccessTokens(): void {
    this.#grants.expireAccessTokens();
  }

  revokeRefreshTokens(): void {
    this.#grants.revokeRefreshTokens();
  }

  holdRefresh(): Gate<void> {
    const keeper = createGate<void>();
    this.#heldRefreshes.push(keeper);
    return keeper.gate;
  }

  /** Tokens for `user` without the flow, for tests about something else. */
  signIn(credential: Login): Tokens & { client_id: string; account_id: string } {
    const clientId = credential === 'codex' ? CODEX_CLIENT_ID : this.#register();
    const grant = this.#grant(credential, clientId, credential === 'codex' ? CODEX_SCOPE : CHATGPT_SCOPE);
    return {
      ...this.#grants.issue(grant, this.accessTokenSeconds),
      client_id: clientId,
      account_id: grant.user.accountId,
    };
  }

  async handle(exchange: Exchange): Promise<void> {
    try {
      await this.#route(exchange);
    } catch (error) {
      if (!(error instanceof OAuthError)) throw error;
      const { code, message } = error;
      if (exchange.url.pathname === '/oauth/token' && code.startsWith('refresh_token_')) {
        sendJson(exchange.response, 401, { error: { code, message, type: 'invalid_request_error', param: null } });
      } else sendJson(exchange.response, 400, { error: code, error_description: message });
    }
  }

  async #route(exchange: Exchange): Promise<void> {
    const { method, url, response } = exchange;
    const page = (html: string): void => void response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    const form = formOf(exchange);
    switch (`${method} ${url.pathname}`) {
      case 'GET /.well-known/openid-configuration':
        return sendJson(response, 200, this.#discovery());
      case 'GET /.well-known/jwks.json':
        return sendJson(response, 200, jwks());
      case 'GET /oauth/authorize':
        return this.#authorize('codex', exchange);
      case 'GET /api/accounts/authorize':
        return this.#authorize('chatgpt', exchange);
      case 'POST /oauth/token':
        return sendJson(response, 200, await this.#token('codex', form, exchange));
      case 'POST /api/accounts/oauth/token':
        return sendJson(response, 200, await this.#token('chatgpt', form, exchange));
      case 'POST /oauth/revoke':
      case 'POST /api/accounts/oauth/revoke':
        this.revocations++;
        this.#grants.revoke(form.get('token') ?? '');
        return sendJson(response, 200, {});
      case 'POST /api/accounts/deviceauth/usercode':
        return sendJson(response, 200, this.#startDevice(form));
      case 'POST /api/accounts/deviceauth/token':
        return sendJson(response, ...this.#pollDevice(form));
      case 'GET /codex/device':
        return page(DEVICE_PAGE);
      case 'POST /codex/device':
        this.approveDevice(form.get('user_code') || 'none');
        return page('<!doctype html><title>Simulated sign-in</title><p>Signed in.');
      default:
        return sendJson(response, 404, { detail: 'Not Found' });
    }
  }

  #discovery(): object {
    return {
      issuer: this.#url,
      authorization_endpoint: `${this.#url}/api/accounts/authorize`,
      token_endpoint: `${this.#url}/api/accounts/oauth/token`,
      revocation_endpoint: `${this.#url}/api/accounts/oauth/revoke`,
      jwks_uri: `${this.#url}/.well-known/jwks.json`,
      response_types_supported: ['code'],
      subject_types_supported: ['public'],
      code_challenge_methods_supported: ['S256'],
      id_token_signing_alg_values_supported: ['RS256'],
      token_endpoint_auth_methods_supported: ['none'],
    };
  }

  #authorize(credential: Login, { url, response }: Exchange): void {
    this.authorizations.push(url.searchParams);
    const query = Object.fromEntries(url.searchParams);
    const { code_challenge: challenge, redirect_uri: redirectUri = '', scope = '', state, nonce } = query;
    demand(query.response_type === 'code' && state, 'response_type=code and state are required.');
    demand(query.code_challenge_method === 'S256' && challenge?.length === 43, 'S256 PKCE is required.');
    demand(scope.split(' ').includes('openid'), 'The openid scope is required.', 'invalid_scope');
    const clientId = credential === 'codex' ? this.#codexClient(query) : this.#chatGptClient(query);
    const target = new URL(redirectUri);
    target.searchParams.set('state', state);
    if (this.#takeDenial()) target.searchParams.set('error', 'access_denied');
    else {
      const grant = this.#grant(credential, clientId, scope);
      target.searchParams.set('code', this.#grants.authorize({ grant, challenge, redirectUri, nonce }));
      target.searchParams.set('scope', grant.scope);
      if (credential === 'chatgpt') target.searchParams.set('client_id', clientId);
    }
    response.writeHead(302, { location: target.href }).end();
  }

  #codexClient(query: Record<string, string>): string {
    demand(query.client_id === CODEX_CLIENT_ID, 'Unknown client.', 'invalid_client');
    // OpenAI takes port 1455 alone. Any port will do here, so that tests can run side by side.
    demand(/^http:\/\/localhost:\d+\/auth\/callback$/.test(query.redirect_uri ?? ''), 'Unknown redirect URI.');
    return CODEX_CLIENT_ID;
  }

  #chatGptClient(query: Record<string, string>): string {
    const { client_id: clientId = '' } = query;
    demand(
      /^http:\/\/127\.0\.0\.1:\d+\/auth\/callback$/.test(query.redirect_uri ?? ''),
      'The redirect URI must be http://127.0.0.1:<port>/auth/callback.',
    );
    demand(query.nonce, 'nonce is required.');
    demand(query.resource === RESOURCE, `resource must be ${RESOURCE}.`, 'invalid_target');
    demand(/^urn:uuid:[\da-f-]{36}$/i.test(query.ext_agent_host_id ?? ''), 'ext_agent_host_id must be a UUID URN.');
    if (this.#clients.has(clientId)) return clientId;
    demand(clientId === 'dynamic_agent_client', 'Unknown client.', 'invalid_client');
    demand(query.agent_name_hint, 'agent_name_hint is required.');
    return this.#register();
  }

  #register(): string {
    const clientId = randomId('oaiapp_');
    this.#clients.add(clientId);
    return clientId;
  }

  #grant(credential: Login, clientId: string, asked: string): Grant {
    const withheld = credential === 'chatgpt' && this.#withholdsPlan;
    if (withheld) this.#withholdsPlan = false;
    const scope = asked
      .split(' ')
      .filter((name) => !withheld || name !== PLAN_SCOPE)
      .join(' ');
    return { credential, clientId, scope, user: { ...this.user } };
  }

  #takeDenial(): boolean {
    const denies = this.#denies;
    this.#denies = false;
    return denies;
  }

  async #token(credential: Login, form: URLSearchParams, { closed }: Exchange): Promise<Tokens> {
    demand(
      credential === 'codex' || form.get('resource') === RESOURCE,
      `resource must be ${RESOURCE}.`,
      'invalid_target',
    );
    if (form.get('grant_type') === 'authorization_code') {
      const { grant, nonce } = this.#grants.redeemCode(credential, form);
      return this.#grants.issue(grant, this.accessTokenSeconds, nonce);
    }
    demand(form.get('grant_type') === 'refresh_token', 'Unknown grant type.', 'unsupported_grant_type');
    this.refreshes++;
    await this.#heldRefreshes.shift()?.wait(undefined, closed);
    return this.#grants.issue(this.#grants.redeemRefreshToken(credential, form), this.accessTokenSeconds);
  }

  #startDevice(form: URLSearchParams): object {
    demand(form.get('client_id') === CODEX_CLIENT_ID, 'Unknown client.', 'invalid_client');
    const id = randomId('deviceauth_');
    const userCode = `${id.slice(-9, -5)}-${id.slice(-5)}`.toUpperCase();
    this.#devices.set(id, { userCode });
    return { device_auth_id: id, user_code: userCode, interval: String(this.deviceIntervalSeconds) };
  }

  #pollDevice(form: URLSearchParams): [status: number, body: object] {
    const id = form.get('device_auth_id') ?? '';
    const device = this.#devices.get(id);
    if (device?.userCode !== form.get('user_code')) return [404, { error: { code: 'deviceauth_not_found' } }];
    demand(!this.#takeDenial(), 'The user refused.', 'access_denied');
    if (!device.approvedBy) return [403, { error: { code: 'deviceauth_authorization_pending' } }];
    this.#devices.delete(id);
    const verifier = randomId(randomId(''));
    const challenge = challengeOf(verifier);
    const grant = { ...this.#grant('codex', CODEX_CLIENT_ID, CODEX_SCOPE), user: device.approvedBy };
    const code = this.#grants.authorize({ grant, challenge, redirectUri: `${this.#url}/deviceauth/callback` });
    return [200, { authorization_code: code, code_verifier: verifier, code_challenge: challenge }];
  }
}

/** Codex posts JSON where OAuth says form. */
function formOf({ headers, raw }: Exchange): URLSearchParams {
  const isJson = headers['content-type']?.includes('json') && raw.length > 0;
  return new URLSearchParams(isJson ? (JSON.parse(raw.toString()) as Record<string, string>) : raw.toString());
}
