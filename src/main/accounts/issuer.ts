import { z } from 'zod';
import { PleatError } from '../../shared/errors.ts';
import type { AccountRow } from '../store/accounts.ts';
import type { LoginContext } from './login.ts';
import { signedOut } from './secrets.ts';

const TIMEOUT_MS = 30_000;

const FINAL_CODES = /^(invalid_grant|invalid_refresh_token|token_expired|refresh_token_(expired|invalidated|reused))$/;

export interface IssuerReply {
  status: number;
  body: unknown;
}

/** Posts a form or JSON. It fails only when no reply comes. */
export async function post(
  { fetch }: LoginContext,
  url: string,
  body: URLSearchParams | Record<string, string>,
  signal?: AbortSignal,
): Promise<IssuerReply> {
  const isForm = body instanceof URLSearchParams;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        accept: 'application/json',
        'content-type': isForm ? 'application/x-www-form-urlencoded' : 'application/json',
        originator: 'pleat',
      },
      body: isForm ? body.toString() : JSON.stringify(body),
      redirect: 'error',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    return { status: response.status, body: parseJson(await response.text()) };
  } catch (error) {
    signal?.throwIfAborted();
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    throw new PleatError(
      'network',
      `Pleat could not reach ${new URL(url).host} to sign in. Check your connection and try again.`,
      cause instanceof Error ? cause.message : undefined,
    );
  }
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
