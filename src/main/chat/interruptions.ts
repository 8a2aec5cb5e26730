import type { Problem } from '../../shared/errors.ts';
import { assistantMessage } from '../history/items.ts';
import type { Services } from '../services.ts';
import { discardUnfinishedForks } from '../store/fork.ts';

export const INTERRUPTED: Problem = { code: 'interrupted', message: 'Pleat was closed before the reply was complete.' };

/** Closes what the last process left open, keeping its text. */
export function settleInterrupted(services: Services): void {
  const { store } = services;
  store.write(() => {
    for (const { conversation, id, item } of store.entries.streaming())
      store.entries.finish(conversation, id, item, 'failed');
    store.attempts.settleInterrupted();
    discardUnfinishedForks(store);
    for (const id of store.conversations.replying()) {
      keepWayBack(services, id, 'failed');
      store.conversations.update(id, { isReplying: false, waitingFor: null, failure: INTERRUPTED, isUnread: true });
    }
  });
}

/** A retry that brought nothing ends on an empty version, from which the earlier ones can be reached. */
export function keepWayBack(services: Services, conversation: string, status: 'failed' | 'stopped'): void {
  const { store, clock } = services;
  const head = store.branches.head(conversation);
  const child = head && store.branches.firstChild(head);
  if (!head || child === undefined) return;
  const newest = store.branches.place(store.branches.siblings(conversation, child).at(-1) ?? child);
  const isEmpty = newest?.kind === 'assistant' && newest.storedTokens === head.storedTokens;
  if (isEmpty && store.branches.firstChild(newest) === undefined) store.branches.moveHead(conversation, newest.id);
  else store.entries.add(conversation, { item: assistantMessage(''), status, createdAt: clock.now() });
}
