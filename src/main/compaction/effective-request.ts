import type { Settings } from '../../shared/settings.ts';
import type { Access } from '../accounts/accounts.ts';
import { countText } from '../history/tokens.ts';
import { type Usage, costOf } from '../provider/cost.ts';
import type { RequestOptions } from '../provider/request.ts';
import type { Services } from '../services.ts';
import type { UsageRecord } from '../store/usage.ts';

/** How a conversation's next turn would be sent. Compaction starts from the same. */
export interface EffectiveRequest<A extends Access | null = Access> {
  conversation: string;
  access: A;
  options: RequestOptions;
  /** What its tools want said once in the window. */
  guidance: string;
  /** The user chose to have this one turn answered without the pins. */
  omitsPins?: boolean;
  /** The working window, in tokens. */
  window: number;
  compaction: NonNullable<Settings['compaction']>;
}

/** What every request carries besides history. */
export function overheadTokens({ instructions, tools }: RequestOptions): number {
  return countText(instructions) + (tools.length > 0 ? countText(JSON.stringify(tools)) : 0);
}

export function recordUsage(
  { store, clock }: Services,
  { conversation, access, options }: EffectiveRequest,
  usage: Usage | null,
  details: Pick<UsageRecord, 'purpose' | 'entry' | 'turn' | 'checkpoint' | 'estimate' | 'preamble' | 'attempt'>,
): void {
  if (!usage) return;
  const cost = costOf(usage, options);
  const record = {
    ...usage,
    ...details,
    identity: access.identity,
    model: options.model.id,
    cost,
    createdAt: clock.now(),
  };
  store.usage.record(conversation, record);
}
