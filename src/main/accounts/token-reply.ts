import { z } from 'zod';
import { claimsOf } from './issuer.ts';
import type { Grant } from './login.ts';

export const AUTH_CLAIM = 'https://api.openai.com/auth';

export const tokenReply = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  refresh_token: z.string().nullish(),
  id_token: z.string().optional().catch(undefined),
  expires_in: z.number().positive().optional().catch(undefined),
});
const identityClaims = z.object({
  sub: z.string().catch(''),
  email: z.string().catch('ChatGPT'),
  [AUTH_CLAIM]: z.object({ chatgpt_account_id: z.string().min(1), chatgpt_plan_type: z.string().nullish() }),
});
const lifetimeClaims = z.object({ iat: z.number(), exp: z.number() }).transform(({ iat, exp }) => exp - iat);

type TokenReply = z.infer<typeof tokenReply>;

export function identityOf(tokens: TokenReply): z.infer<typeof identityClaims> | undefined {
  return (
    identityClaims.safeParse(claimsOf(tokens.id_token)).data ??
    identityClaims.safeParse(claimsOf(tokens.access_token)).data
  );
}

export function toGrant(tokens: TokenReply, refreshToken: string): Grant {
  // A duration, not a date, so that a computer whose clock is wrong neither refreshes in a loop nor too late.
  const seconds = tokens.expires_in ?? lifetimeClaims.safeParse(claimsOf(tokens.access_token)).data ?? 3600;
  const plan = identityOf(tokens)?.[AUTH_CLAIM].chatgpt_plan_type ?? null;
  return { accessToken: tokens.access_token, lifetimeMs: seconds * 1000, refreshToken, plan };
}
