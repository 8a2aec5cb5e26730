import { z } from 'zod';
import { PleatError, rootCause } from '../../shared/errors.ts';
import type { AccountRow } from '../store/accounts.ts';
import type { LoginContext } from './login.ts';
import { signedOut } from './secrets.ts';

const TIMEOUT_MS = 30_000;

const FINAL_CODES = /^(invalid_grant|invalid_refresh_token|token_expired|refresh_token_(expired|invalidated|reused))$/;

export interface IssuerReply {
  status: number;
  body: unknown;
}

/** Gives the whole reply, already received. It fails only when none comes. */
export async function reach(
  { fetch }: LoginContext,
  url: string,
  init: RequestInit,
  signal?: AbortSignal,
): Promise<Response> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, {
      ...init,
      redirect: 'error',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const { status, headers } = response;
    return new Response((await response.text()) || null, { status, headers });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof PleatError) throw error;
    throw new PleatError(
      'network',
      `Pleat could not reach ${new URL(url).host} to sign in. Check your connection and try again.`,
      rootCause(error).message,
    );
  }
}

/** Posts a form or JSON. */
export async function post(
  context: LoginContext,
  url: string,
  fields: URLSearchParams | Record<string, string>,
  signal?: AbortSignal,
): Promise<IssuerReply> {
  const isForm = fields instanceof URLSearchParams;
  const headers = {
    accept: 'application/json',
    'content-type': isForm ? 'application/x-www-form-urlencoded' : 'application/json',
    originator: 'pleat',
  };
  const body = isForm ? fields.toString() : JSON.stringify(fields);
  const response = await reach(context, url, { method: 'POST', headers, body }, signal);
  return { status: response.status, body: parseJson(await response.text()) };
}

/** A parser's error would quote the text, which may hold tokens. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A token's claims, unverified: it came straight from the issuer. */
export function claimsOf(jwt: string | undefined): unknown {
  return parseJson(Buffer.from(jwt?.split('.')[1] ?? '', 'base64url').toString());
}

const code = z.string().regex(/^[a-z_]{1,64}$/);
const failure = z.object({ error: z.union([code, z.object({ code }).transform((error) => error.code)]) });

export function errorCode({ body }: IssuerReply): string {
  return failure.safeParse(body).data?.error ?? '';
}

/** Only the status and the code: an issuer's own words may quote a token. */
function detailOf(reply: IssuerReply): string {
  return `HTTP ${reply.status} ${errorCode(reply)}`.trim();
}

export function readSignIn<T>(reply: IssuerReply, schema: z.ZodType<T>): T {
  const { data } = schema.safeParse(reply.body);
  if (reply.status === 200 && data) return data;
  throw new PleatError('sign-in-failed', 'OpenAI did not complete the sign-in. Try again.', detailOf(reply));
}

export function readRefresh<T>(reply: IssuerReply, schema: z.ZodType<T>, account: AccountRow): T {
  const { data } = schema.safeParse(reply.body);
  if (reply.status === 200 && data) return data;
  if (reply.status < 500 && FINAL_CODES.test(errorCode(reply))) throw signedOut(account, detailOf(reply));
  throw new PleatError(
    'server',
    `OpenAI could not renew the sign-in for ${account.label}. Try again in a moment, and if it keeps failing, sign in again in Settings.`,
    detailOf(reply),
  );
}
