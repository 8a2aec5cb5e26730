import { PleatError } from '../../shared/errors.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import type { Services } from '../services.ts';
import { findUnapplied } from '../store/context.ts';
import type { EffectiveRequest } from './effective-request.ts';

/** A result that was made ahead of need or lost a race, if the history that it replaces is still the same. */
export function findPrepared({ store }: Services, { conversation, access }: EffectiveRequest): Checkpoint | undefined {
  return findUnapplied(store, conversation, access.identity, 'prepared');
}

/** The one place where a job's result comes into use. `guard` runs first in the same transaction, and throws to stop it. */
export function commit(services: Services, effective: EffectiveRequest, guard?: () => void): Checkpoint {
  const { store, events } = services;
  const { conversation } = effective;
  const applied = store.write(() => {
    guard?.();
    const checkpoint = findPrepared(services, effective);
    if (!checkpoint) throw new PleatError('conflict', 'The compacted messages have changed since. Compact again.');
    store.checkpoints.setState(conversation, checkpoint.id, 'applied');
    store.checkpoints.dropUnapplied(conversation, 'piece', effective.access.identity);
    store.attempts.markApplied(conversation, checkpoint.id);
    return checkpoint;
  });
  events.publish({ type: 'history', conversation });
  return applied;
}
