import type { Reason, TurnPhase } from '../../shared/compaction.ts';
import type { Services } from '../services.ts';
import type { EffectiveRequest } from './effective-request.ts';
import { type Reading, arePinsCrowding, freedTooLittle } from './meter.ts';
import type { Order } from './order.ts';

export type Cause = Pick<Order, 'reason' | 'previousModel'>;

/** Why the context should be compacted before the next request, if it should. */
export function findCause(
  { store, models }: Services,
  { conversation, access, options: { model } }: EffectiveRequest,
  meter: Reading,
  { phase, wasRefused }: { phase: TurnPhase; wasRefused: boolean },
): Cause | undefined {
  const isFull = wasRefused || meter.total >= meter.limit;
  const last = store.usage.lastMeasurement(conversation);
  // A checkpoint made since the last reply has already answered a change of model.
  const hasChangedModel =
    last?.identity === access.identity && last.model !== model.id && last.checkpoint === meter.checkpointId;
  if (phase === 'pre_turn' && hasChangedModel) {
    const previous = models.get(access, last.model);
    const because = (reason: Reason): Cause => ({ reason, previousModel: previous.id });
    if (previous.compHash && model.compHash && previous.compHash !== model.compHash)
      return because('comp_hash_changed');
    const previousWindow = models.workingWindow(previous);
    if (isFull && previousWindow > meter.window) return because('model_downshift');
  }
  return isFull ? { reason: 'context_limit' } : undefined;
}

/**
 * After a cancel, a failure, an undo or a compaction that freed too little, and while pins leave little to free, Pleat
 * waits until there is no room left.
 */
export function isHeldBack({ store }: Services, { conversation, access }: EffectiveRequest, meter: Reading): boolean {
  return (
    arePinsCrowding(meter) ||
    store.attempts.wasGivenUp(conversation, access.identity, meter.checkpointId) ||
    store.checkpoints.wasUndone(conversation, meter.checkpointId) ||
    freedTooLittle(store, conversation, meter)
  );
}
