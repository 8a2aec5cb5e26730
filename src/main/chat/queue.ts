import { PleatError } from '../../shared/errors.ts';
import type { QueuedMessage } from '../../shared/turns.ts';
import { type Services, publishConversation } from '../services.ts';
import type { Store } from '../store/store.ts';
import { requireRoom } from './room.ts';

const MAX_QUEUED = 20;

/** The draft becomes a message that waits. */
export function enqueue(services: Services, conversation: string, text: string, files: number[]): void {
  const { store } = services;
  store.write(() => {
    const attached = store.draftFiles.parts(files);
    const chosen = store.conversations.get(conversation);
    requireRoom(services, chosen, attached);
    if (chosen.queue.length >= MAX_QUEUED)
      throw new PleatError('invalid-input', `${MAX_QUEUED} messages are already waiting.`);
    const message = { text, files: attached.map(({ key, name }) => ({ key, name })), id: crypto.randomUUID() };
    store.conversations.update(conversation, { queue: [...chosen.queue, message] });
    for (const key of files) store.draftFiles.setQueued(key, true);
    store.conversations.saveDraft(conversation, '');
  });
}

/** Takes that message out of the queue, or else the first. */
export function dequeue(store: Store, conversation: string, id?: string): QueuedMessage {
  const { queue } = store.conversations.get(conversation);
  const message = queue.find((waiting) => id === undefined || waiting.id === id);
  if (!message) throw new PleatError('not-found', 'That message has already been sent.');
  store.conversations.update(conversation, { queue: queue.filter((waiting) => waiting !== message) });
  return message;
}

/** The files of a message that is taken back return to the draft. */
export function unqueue(services: Services, conversation: string, message: string, isTakenBack = false): void {
  const { store } = services;
  store.write(() => {
    for (const { key } of dequeue(store, conversation, message).files) {
      if (isTakenBack) store.draftFiles.setQueued(key, false);
      else store.draftFiles.remove(key);
    }
  });
  publishConversation(services, conversation);
}
