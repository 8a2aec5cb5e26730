import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { PleatError, hasCode } from '../../shared/errors.ts';
import { isLoopback } from '../../shared/local-servers.ts';
import { sleep } from '../runtime/clock.ts';
import type { AccountRow } from '../store/accounts.ts';
import { errorCode, post, readRefresh, readSignIn } from './issuer.ts';
import type { Grant, LoginContext, Prompt, SignedIn } from './login.ts';
import { AUTH_CLAIM, identityOf, toGrant, tokenReply } from './token-reply.ts';

const CLIENT_ID = 'app_EMoamEEZ73f0CkXaXp7hrann';
/** The only port that OpenAI redirects this client to. */
const CALLBACK_PORT = 1455;

const deviceCodeReply = z.object({
  device_auth_id: z.string(),
  user_code: z.string(),
  interval: z.coerce.number().catch(5),
});
const deviceTokenReply = z.object({ authorization_code: z.string(), code_verifier: z.string() });

/** A subject is the workspace, which requests name, and then the user, since a team shares one workspace. */
export function chatGptAccountOf({ subject }: AccountRow): string | undefined {
  return subject?.split(' ')[0];
}

async function exchange(
  context: LoginContext,
  proof: { code: string; code_verifier: string; redirect_uri: string },
  signal: AbortSignal,
): Promise<SignedIn> {
  const { issuer, codex } = context.endpoints;
  const form = new URLSearchParams({ grant_type: 'authorization_code', client_id: CLIENT_ID, ...proof });
  const reply = await post(context, `${issuer}/oauth/token`, form, signal);
  const tokens = readSignIn(reply, tokenReply.extend({ refresh_token: z.string().min(1) }));
  const identity = identityOf(tokens);
  if (!identity) {
    throw new PleatError('sign-in-failed', 'That login has no ChatGPT account. Use another one, or an API key.');
  }
  const subject = `${identity[AUTH_CLAIM].chatgpt_account_id} ${identity.sub}`;
  return {
    account: { kind: 'codex', baseUrl: codex, label: identity.email, subject, issuer, clientId: CLIENT_ID },
    grant: toGrant(tokens, tokens.refresh_token),
  };
}

export async function signInByBrowser(context: LoginContext, prompt: Prompt, signal: AbortSignal): Promise<SignedIn> {
  const { CALLBACK_PATH, listenForCallback } = await import('./callback.ts');
  const { issuer } = context.endpoints;
  const state = randomBytes(32).toString('base64url');
  const verifier = randomBytes(32).toString('base64url');
  // A simulated issuer redirects to any port, so that tests can run side by side.
  const callback = await listenForCallback(isLoopback(issuer) ? 0 : CALLBACK_PORT, state);
  try {
    const redirect = `http://localhost:${callback.port}${CALLBACK_PATH}`;
    const query = new URLSearchParams({
      response_type: 'code',
      client_id: CLIENT_ID,
      redirect_uri: redirect,
      scope: 'openid profile email offline_access',
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
      state,
      id_token_add_organizations: 'true',
      codex_cli_simplified_flow: 'true',
      originator: 'pleat',
    });
    prompt({ step: 'browser', url: `${issuer}/oauth/authorize?${query.toString()}` });
    const code = (await callback.wait(signal)).get('code') ?? '';
    const signedIn = await exchange(context, { code, code_verifier: verifier, redirect_uri: redirect }, signal);
    callback.close('done');
    return signedIn;
  } finally {
    callback.close('failed');
  }
}

export async function signInByDevice(context: LoginContext, prompt: Prompt, signal: AbortSignal): Promise<SignedIn> {
  const { issuer } = context.endpoints;
  const api = `${issuer}/api/accounts/deviceauth`;
  const started = await post(context, `${api}/usercode`, { client_id: CLIENT_ID }, signal);
  if (started.status === 404) {
    throw new PleatError('sign-in-failed', 'OpenAI is not offering device codes. Sign in by browser instead.');
  }
  const { interval, ...device } = readSignIn(started, deviceCodeReply);
  prompt({ step: 'device', url: `${issuer}/codex/device`, code: device.user_code });

  for (;;) {
    // The user may be halfway through on a phone, so a dropped connection or an outage only means asking again.
    const reply = await post(context, `${api}/token`, device, signal).catch((error: unknown) => {
      if (!hasCode(error, 'network')) throw error;
    });
    if (reply && errorCode(reply) === 'access_denied') {
      throw new PleatError('sign-in-failed', 'The sign-in was declined. Try again, or use an API key.');
    }
    if (reply && reply.status < 500 && ![403, 404, 429].includes(reply.status)) {
      const { authorization_code: code, code_verifier } = readSignIn(reply, deviceTokenReply);
      return exchange(context, { code, code_verifier, redirect_uri: `${issuer}/deviceauth/callback` }, signal);
    }
    await sleep(context.clock, Math.max(interval, 1) * 1000, signal);
  }
}

export async function refresh(context: LoginContext, account: AccountRow, refreshToken: string): Promise<Grant> {
  const form = new URLSearchParams({ grant_type: 'refresh_token', client_id: CLIENT_ID, refresh_token: refreshToken });
  const tokens = readRefresh(await post(context, `${account.issuer}/oauth/token`, form), tokenReply, account);
  return toGrant(tokens, tokens.refresh_token || refreshToken);
}
