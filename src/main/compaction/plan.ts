import { PleatError } from '../../shared/errors.ts';
import type { Place } from '../store/branches.ts';
import type { Store } from '../store/store.ts';
import type { EffectiveRequest } from './effective-request.ts';

/** The end of a whole, answered turn: the one that holds `upTo`, or the newest. */
export function planManualAnchor(store: Store, { conversation, access }: EffectiveRequest, upTo?: number): Place {
  const { branches } = store;
  const head = branches.head(conversation);
  let anchor = upTo === undefined ? head : branches.turnEnd(conversation, branches.get(conversation, upTo));
  if (anchor?.id === head?.id && (head?.kind === 'user' || store.conversations.get(conversation).isReplying)) {
    anchor = branches.place(branches.turnStart(head)?.parent ?? null);
  }
  if (!anchor)
    throw new PleatError(
      'nothing-to-compact',
      'There is nothing to compact yet. Send a message and wait for its reply.',
    );
  if (anchor.depth <= (store.checkpoints.deepestRow(conversation, access.identity)?.depth ?? -1)) {
    throw new PleatError('nothing-to-compact', 'These messages are already compacted.');
  }
  return anchor;
}
