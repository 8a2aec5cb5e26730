import { formatCount } from '../../shared/format.ts';
import type { Landmark, OutlinePage } from '../../shared/outline.ts';
import type { CheckpointRow } from '../../shared/transcript.ts';
import type { Store } from './store.ts';

const TEXT_LENGTH = 160;

interface OutlineQuery {
  conversation: string;
  depth: number;
  older: number;
  newer: number;
}

/** A prompt goes by its words, or with none by the name of its first file. */
const PROMPTS = `SELECT 'prompt' AS kind, entry.id, entry.id AS entry, depth, created_at AS createdAt,
    coalesce((SELECT substr(coalesce(value ->> 'name', value ->> 'text'), 1, ${TEXT_LENGTH}) FROM json_each(item, '$.content')
      ORDER BY value ->> 'type' <> 'input_text' LIMIT 1), '') AS text
  FROM span CROSS JOIN entry
  ON entry.segment = span.segment AND depth BETWEEN max(first_depth, @first) AND min(last_depth, @last)
  WHERE conversation = @conversation AND last_depth >= @first AND first_depth <= @last
    AND entry.kind = 'user' AND status <> 'deleted'`;

export function readOutline(store: Store, { conversation, depth, older, newer }: OutlineQuery): OutlinePage {
  const headDepth = store.branches.head(conversation)?.depth ?? -1;
  // The one past each end says that there are more, and bounds the checkpoints.
  const find = (first: number, last: number, order: 'ASC' | 'DESC', count: number): Landmark[] =>
    store.sql.all(`${PROMPTS} ORDER BY last_depth ${order}, depth ${order} LIMIT @count + 1`, {
      conversation,
      first,
      last,
      count,
    });
  const before = find(0, depth - 1, 'DESC', older);
  const after = find(depth, headDepth, 'ASC', newer);
  const checkpoints = store.checkpoints
    .rows(conversation, before[older]?.depth ?? 0, (after[newer]?.depth ?? headDepth + 1) - 1)
    .filter(({ state }) => state === 'applied' || state === 'foreign')
    .map((checkpoint) => toLandmark(store, conversation, checkpoint));
  return {
    landmarks: [...before.slice(0, older), ...after.slice(0, newer), ...checkpoints].sort((a, b) => a.depth - b.depth),
    hasOlder: before.length > older,
    hasNewer: after.length > newer,
    headDepth,
  };
}

/** Its fold shows just above the entry that follows it. */
function toLandmark({ branches }: Store, conversation: string, checkpoint: CheckpointRow): Landmark {
  const { id, depth, strategy, messages, createdAt } = checkpoint;
  const { id: entry } = branches.at(conversation, depth + 1) ?? branches.at(conversation, depth)!;
  const text =
    strategy === 'fresh'
      ? 'Fresh start'
      : `${formatCount(messages, 'message')} ${strategy === 'skip' ? 'skipped' : 'compacted'}`;
  return { kind: 'checkpoint', id, depth, entry, text, createdAt };
}
