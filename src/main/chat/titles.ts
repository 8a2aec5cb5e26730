import { recordUsage } from '../compaction/effective-request.ts';
import { fullTextOf, inputMessage, textOf } from '../history/items.ts';
import { buildRequest } from '../provider/request.ts';
import { type Services, publishConversation } from '../services.ts';
import { resolve } from './resolve.ts';

const INSTRUCTIONS =
  'Write a title of two to six words for a conversation that begins with the message below, in its language. ' +
  'Do not answer the message. Give the title alone, with no quotation marks or full stop.';
const MAX_TITLE_CHARACTERS = 60;
const MAX_EXCERPT_LENGTH = 2000;

/** The first line, as a title. */
export function titleFrom(text: string): string {
  const line = text.trimStart().slice(0, MAX_EXCERPT_LENGTH).split('\n', 1)[0] ?? '';
  const characters = Array.from(line.replace(/\s+/g, ' ').trim());
  const start = characters.slice(0, MAX_TITLE_CHARACTERS).join('');
  return characters.length > MAX_TITLE_CHARACTERS ? `${start.trimEnd()}…` : start;
}

/** Tried once, on the account's cheapest model. If it fails, the first words stay as the title. */
export async function writeTitle(services: Services, conversation: string, signal: AbortSignal): Promise<void> {
  const { store, provider, models } = services;
  const [first] = store.entries.range(conversation, 0, 0);
  if (!first || !store.conversations.claimTitle(conversation)) return;
  const before = store.conversations.get(conversation).title;
  const effective = resolve(services, conversation);
  const { access } = effective;
  const model = models.cheapest(access) ?? effective.options.model;
  const options = {
    conversation: `${conversation}:title`,
    model,
    instructions: INSTRUCTIONS,
    effort: 'low' as const,
    tools: [],
    searchesWeb: false,
  };
  const input = [
    inputMessage(
      'user',
      (textOf(first.item) || fullTextOf(first.item) || before).slice(0, MAX_EXCERPT_LENGTH).toWellFormed(),
    ),
  ];
  const request = buildRequest({ kind: access.credential.kind, options, input, purpose: 'turn', windowNumber: 0 });
  const { items, usage, cutOff } = await provider.stream(access.credential, request, signal);
  recordUsage(services, { ...effective, options }, usage, { purpose: 'title' });

  const answer = items.findLast((item) => item.type === 'message');
  const title = answer && titleFrom(textOf(answer)).replace(/^["“'#*\s]+|["”'*.\s]+$/g, '');
  // The user may have renamed it meanwhile.
  if (!title || cutOff || store.conversations.find(conversation)?.title !== before) return;
  store.conversations.update(conversation, { title });
  publishConversation(services, conversation);
}
