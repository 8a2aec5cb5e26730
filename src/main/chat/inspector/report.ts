import { PleatError } from '../../../shared/errors.ts';
import type { CheckpointReport } from '../../../shared/inspector.ts';
import { type View, summaryOf } from '../../compaction/undo.ts';
import { isRealUserMessage } from '../../history/notes.ts';
import { countItems } from '../../history/tokens.ts';
import type { Store } from '../../store/store.ts';

export function reportOn(store: Store, { conversation, identity }: View, id: number): CheckpointReport {
  const checkpoint = store.checkpoints.ids(conversation).includes(id) && store.checkpoints.get(id);
  if (!checkpoint) throw new PleatError('not-found', 'That checkpoint is gone.');
  const { strategy, messages, tokensBefore, tokensAfter, cuts, createdAt, items, previous, edits } = checkpoint;
  const kept = items.filter(
    (item) => isRealUserMessage(item) || (item.type === 'message' && item.role === 'assistant'),
  );
  return {
    id,
    strategy,
    messages,
    tokensBefore,
    tokensAfter,
    cuts,
    createdAt,
    earlierMessages: store.checkpoints.get(previous ?? 0)?.messages ?? 0,
    keptMessages: kept.length,
    keptTokens: Math.round((tokensAfter * countItems(kept)) / Math.max(1, countItems(items))),
    summary: summaryOf(checkpoint),
    encryptedBytes: items.reduce(
      (sum, item) => sum + (item.type === 'compaction' ? item.encrypted_content.length : 0),
      0,
    ),
    isEdited: !!edits,
    isInUse: store.checkpoints.deepestRow(conversation, identity)?.id === id,
  };
}
