import type { TranscriptMode } from '../../shared/conversations.ts';
import type { EntryRow, Page } from '../../shared/transcript.ts';
import type { Entry } from '../history/entries.ts';
import { visibleFolds } from '../history/folds.ts';
import { textOf } from '../history/items.ts';
import { type Outcome, buildRows } from '../history/transcript.ts';
import type { Store } from './store.ts';

export interface PageQuery {
  conversation: string;
  identity: string | null;
  mode: TranscriptMode;
  before?: number;
  after?: number;
  limit: number;
}

export function readPage(store: Store, { conversation, identity, mode, before, after, limit }: PageQuery): Page {
  const inUse = store.checkpoints.deepestRow(conversation, identity);
  const card = mode === 'placeholder' ? inUse : undefined;
  const top = (card?.depth ?? -1) + 1;
  const bottom = store.branches.head(conversation)?.depth ?? -1;
  const end = Math.min(bottom, (before ?? Infinity) - 1);
  const firstDepth = Math.max(top, after === undefined ? end - limit + 1 : after + 1);
  const lastDepth = Math.min(end, firstDepth + limit - 1);
  const rows = buildRows({
    entries: store.entries.range(conversation, firstDepth, lastDepth),
    checkpoints: visibleFolds(
      [
        ...(card && firstDepth === top ? [card] : []),
        ...store.checkpoints.rows(conversation, firstDepth, lastDepth, identity),
      ],
      inUse,
      store.checkpoints.redoable(conversation, identity),
    ),
    compactedDepth: inUse?.depth ?? -1,
    versionsOf: (entry) => store.branches.versions(conversation, entry.id),
    outcomeOf: (call) => outcomeOf(store, conversation, call),
  });
  const pins = store.pins.byEntry(conversation);
  for (const row of rows) if (row.kind !== 'checkpoint' && pins.has(row.id)) row.pin = pins.get(row.id);
  const replies = rows.filter((row): row is EntryRow => row.kind === 'assistant');
  const spent = store.usage.ofTurns(replies.map(({ id }) => id));
  for (const row of replies) if (spent.has(row.id)) row.spend = spent.get(row.id);
  return { rows, firstDepth, lastDepth, hasOlder: firstDepth > top, hasNewer: lastDepth < bottom };
}

/** Follows the branch, and not the page, which may end between a call and its output. */
function outcomeOf({ entries, conversations }: Store, conversation: string, call: Entry): Outcome {
  let hasOutputs = false;
  for (let depth = call.depth + 1; ; depth++) {
    const [next] = entries.heads(conversation, depth, depth);
    if (!next) return conversations.find(conversation)?.isReplying ? 'running' : 'interrupted';
    if (next.kind === 'output' && next.callId === call.callId) {
      return {
        output: entries
          .range(conversation, depth, depth)
          .map(({ item }) => textOf(item))
          .join(''),
      };
    }
    // The outputs of a response come together, so whatever follows them has left this call behind.
    if (next.kind === 'user' || (hasOutputs && next.kind !== 'output')) return 'interrupted';
    hasOutputs ||= next.kind === 'output';
  }
}
