import { PleatError } from '../../shared/errors.ts';
import { attachmentsOf, inputMessage } from '../history/items.ts';
import type { Services } from '../services.ts';
import { requireRoom } from './room.ts';
import { titleFrom } from './titles.ts';

/** Adds the user's message, or a new version of one, with the draft's files. */
export function addMessage(
  services: Services,
  conversation: string,
  text: string,
  files: number[],
  replacing?: number,
): void {
  const { store, clock } = services;
  if (!text.trim() && files.length === 0) throw new PleatError('invalid-input', 'Type a message first.');
  const edited = replacing === undefined ? undefined : store.branches.get(conversation, replacing);
  if (edited && edited.kind !== 'user') throw new PleatError('invalid-input', 'Only your own messages can be edited.');
  const item = inputMessage('user', text.toWellFormed());
  if (!text.trim()) item.content = [];
  const attached = store.draftFiles.parts(files);
  requireRoom(services, store.conversations.get(conversation), attached);
  item.content.unshift(...attached.map(({ part }) => part));
  // An edit changes the words, and keeps the files.
  const [original] = edited ? store.entries.range(conversation, edited.depth, edited.depth) : [];
  if (original) item.content.unshift(...attachmentsOf(original.item));
  store.entries.add(conversation, { item, parent: edited?.parent, createdAt: clock.now() });
  for (const key of files) store.draftFiles.remove(key);
  if (!store.conversations.get(conversation).title)
    store.conversations.update(conversation, { title: titleFrom(text.trim() || (attached[0]?.name ?? '')) });
}
