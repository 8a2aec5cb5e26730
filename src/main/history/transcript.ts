import type { CheckpointRow, Row, Versions } from '../../shared/transcript.ts';
import type { Entry } from './entries.ts';
import { textOf } from './items.ts';

export interface TranscriptInput {
  entries: readonly Entry[];
  checkpoints: readonly CheckpointRow[];
  /** The anchor's depth of the checkpoint in use, or -1. */
  compactedDepth: number;
  versionsOf(entry: Entry): Versions | null;
}

/** What the reader sees of a stretch of the branch. */
export function buildRows({ entries, checkpoints, compactedDepth, versionsOf }: TranscriptInput): Row[] {
  const rows = entries.flatMap((entry): Row[] => {
    const { kind, id, depth, status, model, createdAt } = entry;
    if (kind === 'call' || kind === 'output') return [];
    const text = textOf(entry.item);
    const versions = versionsOf(entry);
    if (kind === 'reasoning' && !text && !versions && status !== 'streaming') return [];
    return [{ kind, id, depth, text, status, model, createdAt, versions, isCompacted: depth <= compactedDepth }];
  });
  // The sort is stable, so a checkpoint stays after its anchor.
  return [...rows, ...checkpoints].sort((a, b) => a.depth - b.depth);
}
