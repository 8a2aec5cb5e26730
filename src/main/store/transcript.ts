import type { TranscriptMode } from '../../shared/conversations.ts';
import type { Page } from '../../shared/transcript.ts';
import { buildRows } from '../history/transcript.ts';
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
    checkpoints: [
      ...(card && firstDepth === top ? [card] : []),
      ...store.checkpoints.rows(conversation, firstDepth, lastDepth, identity),
    ],
    compactedDepth: inUse?.depth ?? -1,
    versionsOf: (entry) => store.branches.versions(conversation, entry.id),
  });
  return { rows, firstDepth, lastDepth, hasOlder: firstDepth > top, hasNewer: lastDepth < bottom };
}
