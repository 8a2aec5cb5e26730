import { PleatError } from '../../shared/errors.ts';
import type { QueuedMessage } from '../../shared/turns.ts';
import type { Store } from '../store/store.ts';

const MAX_QUEUED = 20;

export function enqueue(store: Store, conversation: string, message: Omit<QueuedMessage, 'id'>): void {
  const { queue } = store.conversations.get(conversation);
  if (queue.length >= MAX_QUEUED) throw new PleatError('invalid-input', `${MAX_QUEUED} messages are already waiting.`);
  store.conversations.update(conversation, { queue: [...queue, { ...message, id: crypto.randomUUID() }] });
}

/** Takes that message out of the queue, or else the first. */
export function dequeue(store: Store, conversation: string, id?: string): QueuedMessage {
  const { queue } = store.conversations.get(conversation);
  const message = queue.find((waiting) => id === undefined || waiting.id === id);
  if (!message) throw new PleatError('not-found', 'That message has already been sent.');
  store.conversations.update(conversation, { queue: queue.filter((waiting) => waiting !== message) });
  return message;
}
