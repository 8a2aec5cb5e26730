import { PleatError } from '../../shared/errors.ts';
import { MAX_TITLE_LENGTH } from '../../shared/limits.ts';
import { unqueue } from '../chat/queue.ts';
import { publishConversation } from '../services.ts';
import { forkBranch } from '../store/fork.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function chatRoutes(parts: Parts): EngineRouter['chat'] {
  const { chat } = parts;
  return {
    send: api.chat.send.handler(({ input }) => chat.send(input.conversation, input.text, input.replacing, input.files)),
    retry: api.chat.retry.handler(({ input }) => chat.retry(input.conversation, input.entry)),
    choose: api.chat.choose.handler(({ input }) => chat.choose(input.conversation, input.choice)),
    sendOrQueue: api.chat.sendOrQueue.handler(({ input }) =>
      chat.sendOrQueue(input.conversation, input.text, input.files),
    ),
    sendQueued: api.chat.sendQueued.handler(({ input }) => chat.sendQueued(input.conversation)),
    unqueue: api.chat.unqueue.handler(({ input }) =>
      unqueue(parts, input.conversation, input.message, input.isTakenBack),
    ),
    stop: api.chat.stop.handler(({ input }) => chat.stop(input.conversation)),
  };
}

async function fork(parts: Parts, conversation: string, entry: number | undefined): Promise<string> {
  const { store, clock } = parts;
  const { branches } = store;
  const { title, isReplying } = store.conversations.get(conversation);
  const head = branches.head(conversation);
  let end = entry === undefined ? head : branches.turnEnd(conversation, branches.get(conversation, entry));
  if (isReplying && end?.id === head?.id) end = branches.endOfTurnBefore(head);
  if (!end) throw new PleatError('invalid-input', 'There is no finished turn to fork from yet.');
  const id = await forkBranch(store, conversation, end, clock.now());
  store.conversations.update(id, { title: `${title.slice(0, MAX_TITLE_LENGTH - 10)} (fork)`.trim() });
  publishConversation(parts, id);
  return id;
}

export function turnRoutes(parts: Parts): EngineRouter['turns'] {
  const { deleting } = parts;
  const routes = api.turns;
  return {
    fork: routes.fork.handler(({ input }) => fork(parts, input.conversation, input.entry)),
    impact: routes.impact.handler(({ input }) => deleting.impact(input.conversation, input.entry)),
    delete: routes.delete.handler(({ input }) => deleting.delete(input.conversation, input.entry)),
    undoDelete: routes.undoDelete.handler(({ input }) => deleting.undo(input.conversation)),
  };
}
