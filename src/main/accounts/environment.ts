import { ENVIRONMENT_ACCOUNT } from '../../shared/accounts.ts';
import { PleatError, toProblem } from '../../shared/errors.ts';
import type { Access } from './accounts.ts';
import { parseBaseUrl, parseKey } from './api-key.ts';
import type { Environment } from './endpoints.ts';

/** The account made from OPENAI_API_KEY and OPENAI_BASE_URL. A malformed value is reported when it is used. */
export function environmentAccess(
  environment: Environment,
  defaultUrl: string,
  hash: (...parts: string[]) => string,
): Access | null {
  const toAccess = (baseUrl: string, identity: string, token: () => Promise<string>): Access => ({
    account: {
      id: ENVIRONMENT_ACCOUNT,
      kind: 'api-key',
      label: baseUrl ? new URL(baseUrl).host : 'OPENAI_API_KEY',
      baseUrl,
      plan: null,
      isSignedIn: baseUrl !== '',
    },
    identity,
    credential: { kind: 'api-key', baseUrl, token },
  });

  let variable = 'OPENAI_API_KEY';
  try {
    const key = parseKey(environment.OPENAI_API_KEY ?? '');
    if (!key) return null;
    variable = 'OPENAI_BASE_URL';
    const baseUrl = parseBaseUrl(environment.OPENAI_BASE_URL ?? '', defaultUrl);
    return toAccess(baseUrl, hash(ENVIRONMENT_ACCOUNT, baseUrl, key), async () => key);
  } catch (error) {
    const message = `Correct or unset ${variable}, then start Pleat again. ${toProblem(error).message}`;
    return toAccess('', ENVIRONMENT_ACCOUNT, () => Promise.reject(new PleatError('invalid-input', message)));
  }
}
