import type { Meter } from '../../shared/conversations.ts';
import { formatTokens } from '../../shared/format.ts';
import type { Access } from '../accounts/accounts.ts';
import type { Services } from '../services.ts';
import { findUnapplied } from '../store/context.ts';
import type { EffectiveRequest } from './effective-request.ts';
import type { Estimate } from './estimate.ts';
import { type Reading, arePinsCrowding, freedTooLittle, readMeter } from './meter.ts';

/** Names the largest part of the context, and what would shrink it. */
export function whatFills({
  instructions,
  pins,
  checkpoint,
  turns,
  window,
}: Pick<Meter, 'instructions' | 'pins' | 'checkpoint' | 'turns' | 'window'>): string {
  const parts: [number, string, string][] = [
    [turns, 'The newest turn takes', 'Send it in smaller parts'],
    [checkpoint, 'The checkpoint takes', 'Start fresh'],
    [instructions, 'The instructions and tools take', 'Shorten them'],
    [pins, 'The pins take', 'Unpin some'],
  ];
  const [tokens, subject, remedy] = parts.reduce((a, b) => (b[0] > a[0] ? b : a));
  return `${subject} ${formatTokens(tokens)} of the window's ${formatTokens(window)} tokens. ${remedy}, or choose a larger window.`;
}

export function describePins({ pins, window }: Pick<Meter, 'pins' | 'window'>): string {
  return `The pins take ${formatTokens(pins)} of the window's ${formatTokens(window)} tokens.`;
}

export function describeEstimate({ requests, tokens, cost }: Estimate): string {
  const work = requests === 1 ? 'one request' : `about ${requests} requests`;
  const price = cost === null ? '' : cost < 0.01 ? ', under $0.01' : `, about $${cost.toFixed(2)}`;
  return `Compacting it takes ${work} and ${formatTokens(tokens)} tokens${price}.`;
}

function noticeFor({ store }: Services, conversation: string, identity: string, reading: Reading): string | null {
  const depth = store.checkpoints.compactedDepth(conversation, identity);
  if ((store.checkpoints.deepestRow(conversation, identity, 'rejected')?.depth ?? -1) > depth) {
    return 'The server could not read the last checkpoint, so the context is rebuilt from the original messages.';
  }
  if (store.checkpoints.compactedDepth(conversation, null) > depth) {
    return 'Only the account that made the last checkpoint can read it, so the context is rebuilt from the original messages.';
  }
  if (arePinsCrowding(reading)) return `${describePins(reading)} That leaves little room to talk.`;
  const isBraked = reading.total >= reading.limit && freedTooLittle(store, conversation, reading);
  return isBraked ? `Compacting did not free enough room. ${whatFills(reading)}` : null;
}

/** The meter as the context bar shows it. */
export function describeMeter(services: Services, effective: EffectiveRequest<Access | null>): Meter {
  const { conversation, access } = effective;
  const reading = readMeter(services, effective);
  const { canSearchWeb, model, instructions, pins, checkpoint, turns, limit, window } = reading;
  const isPrepared = !!access && !!findUnapplied(services.store, conversation, access.identity, 'prepared');
  const notice = access && noticeFor(services, conversation, access.identity, reading);
  return { canSearchWeb, model, instructions, pins, checkpoint, turns, limit, window, isPrepared, notice };
}
