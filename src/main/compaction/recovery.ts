import { PleatError } from '../../shared/errors.ts';
import type { Services } from '../services.ts';
import { findUnapplied } from '../store/context.ts';
import type { EffectiveRequest } from './effective-request.ts';

/** Each step back costs a request, so after this many checkpoints the rest are given up together. */
const MAX_SINGLE_STEPS = 2;

/**
 * Takes encrypted items out of the context after the server has rejected one, a little more at each call: first the
 * reasoning, then the checkpoints, newest first. False when nothing encrypted is left.
 */
export function shedEncrypted(
  { store, events }: Services,
  { conversation, access: { identity }, compaction }: EffectiveRequest,
): boolean {
  const { checkpoints, conversations } = store;
  let checkpoint = checkpoints.deepest(conversation, identity);
  const floor = conversations.reasoningFloor(conversation);
  const reasoning = store.entries.newestReasoning(conversation, identity, (checkpoint?.depth ?? -1) + 1);
  if (reasoning !== undefined && reasoning > floor) {
    conversations.setReasoningFloor(conversation, reasoning);
    return true;
  }
  if (checkpoints.dropUnapplied(conversation, 'piece', identity) > 0) return true;
  if (!checkpoint?.items.some((item) => item.type === 'compaction')) return false;
  if (checkpoint.madeBy && compaction.useChatGPT === false) {
    const message =
      'ChatGPT cannot read the checkpoint that your API key made, because compacting with ChatGPT is turned off ' +
      '(compaction.useChatGPT). Continue on the key, or turn the setting on.';
    throw new PleatError('encrypted-rejected', message).offering('use-key', 'use-chatgpt');
  }
  // The steps are counted from the record, since several jobs and turns can take them.
  const { id, depth } = checkpoint;
  const later = checkpoints.rows(conversation, depth, Number.MAX_SAFE_INTEGER);
  const isGivingUp = later.filter((row) => row.state === 'rejected' && row.id > id).length >= MAX_SINGLE_STEPS;
  store.write(() => {
    do {
      if (checkpoint) checkpoints.setState(conversation, checkpoint.id, 'rejected');
      checkpoint = checkpoints.deepest(conversation, identity);
    } while (isGivingUp && checkpoint?.items.some((item) => item.type === 'compaction'));
    // The older reasoning that comes back into the context is as doubtful as the checkpoint was.
    conversations.setReasoningFloor(conversation, store.branches.head(conversation)?.id ?? floor);
  });
  events.publish({ type: 'history', conversation });
  return true;
}

/** Moves the conversation to the API key that made its checkpoint, and to that key's copy of it. */
export function continueOnKey({ store, accounts }: Services, conversation: string): void {
  const access = accounts.apiKeyAccess();
  if (!access) throw new PleatError('no-api-key', 'There is no API key. Add one in Settings.');
  store.conversations.update(conversation, { account: access.account.id });
  const copy = findUnapplied(store, conversation, access.identity, 'piece');
  if (copy && !copy.textOffset) store.checkpoints.setState(conversation, copy.id, 'applied');
}
