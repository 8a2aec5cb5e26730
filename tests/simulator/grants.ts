import { hash } from 'node:crypto';
import { nowInSeconds, randomId } from './http.ts';
import { signJwt } from './jwt.ts';

export const PLAN_SCOPE = 'chatgpt.tokens.use.direct';

export interface User {
  email: string;
  accountId: string;
  plan: string;
}

/** One sign-in. It lasts through every refresh. */
export interface Grant {
  credential: 'codex' | 'chatgpt';
  user: User;
  clientId: string;
  scope: string;
}

export interface Tokens {
  token_type: 'Bearer';
  access_token: string;
  refresh_token: string;
  id_token: string;
  expires_in: number;
  scope: string;
}

interface Authorization {
  grant: Grant;
  challenge: string;
  redirectUri: string;
  nonce?: string | undefined;
}

export class OAuthError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function challengeOf(verifier: string): string {
  return hash('sha256', verifier, 'base64url');
}

/** Every code and token that the issuer has handed out. */
export class Grants {
  readonly secrets: string[] = [];
  readonly #issuerUrl: string;
  readonly #codes = new Map<string, Authorization>();
  readonly #accessTokens = new Map<string, { grant: Grant; expiresAt: number }>();
  readonly #refreshTokens = new Map<string, { grant: Grant; fault?: string }>();

  constructor(issuerUrl: string) {
    this.#issuerUrl = issuerUrl;
  }

  authorize(authorization: Authorization): string {
    const code = randomId('ac_');
    this.#codes.set(code, authorization);
    return code;
  }

  redeemCode(credential: Grant['credential'], form: URLSearchParams): Authorization {
    const code = form.get('code') ?? '';
    const found = this.#codes.get(code);
    this.#codes.delete(code);
    if (found?.grant.credential !== credential)
      throw new OAuthError('invalid_grant', 'The code is unknown or was used.');
    if (form.get('client_id') !== found.grant.clientId)
      throw new OAuthError('invalid_client', 'The code belongs to another client.');
    if (form.get('redirect_uri') !== found.redirectUri)
      throw new OAuthError('invalid_grant', 'The redirect URI differs.');
    if (challengeOf(form.get('code_verifier') ?? '') !== found.challenge)
      throw new OAuthError('invalid_grant', 'The code verifier is wrong.');
    return found;
  }

  redeemRefreshToken(credential: Grant['credential'], form: URLSearchParams): Grant {
    const found = this.#refreshTokens.get(form.get('refresh_token') ?? '');
    if (found?.grant.credential !== credential) throw new OAuthError('invalid_grant', 'The refresh token is unknown.');
    if (form.get('client_id') !== found.grant.clientId)
      throw new OAuthError('invalid_client', 'The refresh token belongs to another client.');
    if (found.fault) throw new OAuthError(found.fault, 'The refresh token is no longer valid. Sign in again.');
    found.fault = 'refresh_token_reused';
    return found.grant;
  }

  issue(grant: Grant, seconds: number, nonce?: string): Tokens {
    const { email, accountId, plan } = grant.user;
    const now = nowInSeconds();
    const sub = `user-${accountId}`;
    const claims = {
      iss: this.#issuerUrl,
      sub,
      iat: now,
      jti: randomId(''),
      'https://api.openai.com/auth': { chatgpt_account_id: accountId, chatgpt_user_id: sub, chatgpt_plan_type: plan },
    };
    const tokens = {
      access_token: signJwt({ ...claims, aud: 'https://api.openai.com/v1', exp: now + seconds }),
      id_token: signJwt({ ...claims, aud: grant.clientId, exp: now + 3600, email, email_verified: true, nonce }),
      refresh_token: randomId('rt_'),
    };
    this.secrets.push(...Object.values(tokens));
    this.#accessTokens.set(tokens.access_token, { grant, expiresAt: Date.now() + seconds * 1000 });
    this.#refreshTokens.set(tokens.refresh_token, { grant });
    return { ...tokens, token_type: 'Bearer', expires_in: seconds, scope: grant.scope };
  }

  access(token: string): { grant: Grant; expired: boolean; mayUsePlan: boolean } | undefined {
    const found = this.#accessTokens.get(token);
    if (!found) return undefined;
    const { grant, expiresAt } = found;
    return {
      grant,
      expired: Date.now() >= expiresAt,
      mayUsePlan: grant.credential === 'codex' || grant.scope.includes(PLAN_SCOPE),
    };
  }

  expireAccessTokens(only?: Grant): void {
    for (const token of this.#accessTokens.values()) if (!only || token.grant === only) token.expiresAt = 0;
  }

  revokeRefreshTokens(only?: Grant): void {
    for (const token of this.#refreshTokens.values())
      if (!only || token.grant === only) token.fault = 'refresh_token_invalidated';
  }

  /** Ends the whole sign-in that a token belongs to. */
  revoke(token: string): void {
    const grant = (this.#refreshTokens.get(token) ?? this.#accessTokens.get(token))?.grant;
    if (!grant) return;
    this.expireAccessTokens(grant);
    this.revokeRefreshTokens(grant);
  }
}
