import * as oauth from 'oauth4webapi';
import { z } from 'zod';
import { OPENAI_URL } from '../../shared/accounts.ts';
import { PleatError } from '../../shared/errors.ts';
import { isLoopback } from '../../shared/local-servers.ts';
import type { AccountRow } from '../store/accounts.ts';
import { CALLBACK_PATH, listenForCallback } from './callback.ts';
import { post, reach, readRefresh } from './issuer.ts';
import type { Grant, LoginContext, Prompt, SignedIn } from './login.ts';
import { AUTH_CLAIM, toGrant, tokenReply } from './token-reply.ts';

/** Asks OpenAI to issue a client id, which then stands for this app in that user's account. */
const NEW_CLIENT = 'dynamic_agent_client';
const PLAN_SCOPE = 'chatgpt.tokens.use.direct';
const SCOPE = `openid profile email offline_access resource.invoke ${PLAN_SCOPE}`;
const REVOKE_TIMEOUT_MS = 5000;

const identityClaims = z.object({
  sub: z.string(),
  email: z.string().catch('ChatGPT'),
  [AUTH_CLAIM]: z.object({ chatgpt_account_id: z.string() }).catch({ chatgpt_account_id: '' }),
});

function transport(
  context: LoginContext,
  issuer: string,
  signal?: AbortSignal,
): oauth.HttpRequestOptions<'GET' | 'POST', URLSearchParams | undefined> {
  return {
    [oauth.allowInsecureRequests]: isLoopback(issuer),
    [oauth.customFetch]: (url, { method, headers, body }) =>
      reach(context, url, { method, headers, body: body?.toString() }, signal),
  };
}

/** Keeps only the library's fixed words and the error's code: an issuer's own words may quote a token. */
function explain(error: unknown, code: 'sign-in-failed' | 'server', message: string): unknown {
  if (error instanceof PleatError) return error;
  if (error instanceof oauth.ResponseBodyError)
    return new PleatError(code, message, `HTTP ${error.status} ${/^[a-z_]{1,64}$/.exec(error.error)?.[0] ?? ''}`);
  return new PleatError(code, message, error instanceof oauth.OperationProcessingError ? error.message : undefined);
}

type Server = oauth.AuthorizationServer & { authorization_endpoint: string; token_endpoint: string };

async function discover(context: LoginContext, issuer: string, signal?: AbortSignal): Promise<Server> {
  try {
    const url = new URL(issuer);
    const response = await oauth.discoveryRequest(url, transport(context, issuer, signal));
    const server = await oauth.processDiscoveryResponse(url, response);
    const endpoint = z.url({ protocol: isLoopback(issuer) ? /^https?$/ : /^https$/ });
    const endpoints = z.object({ authorization_endpoint: endpoint, token_endpoint: endpoint }).parse(server);
    return { ...server, ...endpoints };
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(error, 'server', 'OpenAI’s sign-in service is not answering properly. Try again in a moment.');
  }
}

/** Sign in with ChatGPT. Signing `renewed` in again reuses the client id that was issued for it. */
export async function signIn(
  context: LoginContext,
  prompt: Prompt,
  signal: AbortSignal,
  renewed?: AccountRow,
): Promise<SignedIn> {
  const { table, endpoints } = context;
  const { issuer } = endpoints;
  const server = await discover(context, issuer, signal);
  const own = renewed?.kind === 'chatgpt' && renewed.issuer === issuer ? renewed.clientId : null;
  // Taken and not just read, so that an id which OpenAI no longer accepts fails one attempt at most.
  const known = own ?? table.takeSpareClient(issuer);
  const state = oauth.generateRandomState();
  const nonce = oauth.generateRandomNonce();
  const verifier = oauth.generateRandomCodeVerifier();
  const callback = await listenForCallback(0, state);
  try {
    const redirect = `http://127.0.0.1:${callback.port}${CALLBACK_PATH}`;
    const url = new URL(server.authorization_endpoint);
    url.search = new URLSearchParams({
      response_type: 'code',
      ...(known ? { client_id: known } : { client_id: NEW_CLIENT, agent_name_hint: 'Pleat' }),
      redirect_uri: redirect,
      scope: SCOPE,
      resource: OPENAI_URL,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
      ext_agent_host_id: `urn:uuid:${table.hostId()}`,
    }).toString();
    prompt({ step: 'browser', url: url.href });

    const query = await callback.wait(signal);
    const clientId = query.get('client_id') ?? known;
    if (!clientId) throw new PleatError('sign-in-failed', 'OpenAI did not register Pleat for this account. Try again.');
    // OpenAI has registered it whether or not the rest succeeds, and the next attempt should not register another.
    if (clientId !== own) table.keepSpareClient(issuer, clientId);

    const client = { client_id: clientId };
    const options = { ...transport(context, issuer, signal), additionalParameters: { resource: OPENAI_URL } };
    const proof = oauth.validateAuthResponse(server, client, query, state);
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      oauth.None(),
      proof,
      redirect,
      verifier,
      options,
    );
    const reply = await oauth.processAuthorizationCodeResponse(server, client, response, { expectedNonce: nonce });
    await oauth.validateApplicationLevelSignature(server, response, options);
    // OAuth leaves the scope out when it is the one that was asked for.
    if (!(reply.scope ?? query.get('scope') ?? SCOPE).split(' ').includes(PLAN_SCOPE)) {
      throw new PleatError(
        'sign-in-failed',
        'You signed in, but Pleat was not allowed to use your ChatGPT plan. Try again and allow it. It needs a Plus or Pro plan.',
      );
    }

    const tokens = tokenReply.extend({ refresh_token: z.string().min(1) }).parse(reply);
    const identity = identityClaims.parse(oauth.getValidatedIdTokenClaims(reply));
    const subject = `${identity[AUTH_CLAIM].chatgpt_account_id} ${identity.sub}`;
    if (clientId !== own) table.takeSpareClient(issuer);
    callback.close('done');
    return {
      account: { kind: 'chatgpt', baseUrl: endpoints.api, label: identity.email, subject, issuer, clientId },
      grant: toGrant(tokens, tokens.refresh_token),
    };
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error, 'sign-in-failed', 'OpenAI did not complete the sign-in. Try again.');
  } finally {
    callback.close('failed');
  }
}

/** The reply's ID token is not checked: the old refresh token is spent by then, so refusing the reply would sign out. */
export async function refresh(context: LoginContext, account: AccountRow, refreshToken: string): Promise<Grant> {
  const server = await discover(context, account.issuer ?? '');
  const form = new URLSearchParams({
    grant_type: 'refresh_token',
    client_id: account.clientId ?? '',
    refresh_token: refreshToken,
    resource: OPENAI_URL,
  });
  const tokens = readRefresh(await post(context, server.token_endpoint, form), tokenReply, account);
  return toGrant(tokens, tokens.refresh_token || refreshToken);
}

export async function revoke(context: LoginContext, account: AccountRow, refreshToken: string): Promise<void> {
  const issuer = account.issuer ?? '';
  const signal = AbortSignal.timeout(REVOKE_TIMEOUT_MS);
  const server = await discover(context, issuer, signal);
  await oauth.revocationRequest(server, { client_id: account.clientId ?? '' }, oauth.None(), refreshToken, {
    ...transport(context, issuer, signal),
    additionalParameters: { token_type_hint: 'refresh_token' },
  });
}
