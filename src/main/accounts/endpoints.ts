import { OPENAI_URL } from '../../shared/accounts.ts';
import { isLoopback } from '../../shared/local-servers.ts';

export type Environment = Record<string, string | undefined>;

export interface Endpoints {
  api: string;
  codex: string;
  issuer: string;
}

/** Where new accounts are made. An override is for a simulator, so it counts only if it stays on this computer. */
export function readEndpoints(environment: Environment): Endpoints {
  const override = (name: string): string | undefined => {
    const url = environment[name];
    return url && isLoopback(url) ? url.replace(/\/+$/, '') : undefined;
  };
  return {
    api: override('PLEAT_API_URL') ?? OPENAI_URL,
    codex: override('PLEAT_CODEX_URL') ?? 'https://chatgpt.com/backend-api/codex',
    issuer: override('PLEAT_AUTH_URL') ?? 'https://auth.openai.com',
  };
}
