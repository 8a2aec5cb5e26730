import { PleatError } from '../../shared/errors.ts';
import type { Services } from '../services.ts';
import type { EffectiveRequest } from './effective-request.ts';

/** Who is asked to compact, and how. */
export interface Route {
  strategy: 'v1' | 'v2';
  /** The conversation's own, but for the compaction model and, with `useChatGPT` off, the account. */
  via: EffectiveRequest;
}

export function chooseRoute({ accounts, models }: Services, effective: EffectiveRequest): Route {
  const { compaction, options } = effective;
  const needsKey = effective.access.credential.kind !== 'api-key' && compaction.useChatGPT === false;
  const access = needsKey ? accounts.apiKeyAccess() : effective.access;
  if (!access) {
    throw new PleatError(
      'no-api-key',
      'Compacting with ChatGPT is turned off (compaction.useChatGPT) and there is no API key. Add a key in Settings, or turn it on.',
    );
  }
  const model = models.get(access, compaction.model ?? options.model.id);
  return {
    strategy: access.credential.kind === 'api-key' ? 'v1' : 'v2',
    via: { ...effective, access, options: { ...options, model } },
  };
}
