import type { CheckpointRow, EntryRow, Row, Versions } from '../../shared/transcript.ts';
import type { Entry } from './entries.ts';
import { attachmentsOf, textOf } from './items.ts';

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
    const row: EntryRow = {
      kind,
      id,
      depth,
      text,
      status,
      model,
      createdAt,
      versions,
      isCompacted: depth <= compactedDepth,
    };
    const attachments = attachmentsOf(entry.item).map(({ id, name, mime, size }) => ({ id, name, mime, size }));
    if (attachments.length > 0) row.attachments = attachments;
    return [entry.item.type === 'foreign' ? { ...row, label: entry.item.label, language: entry.item.language } : row];
  });
  // The sort is stable, so a checkpoint stays after its anchor.
  return [...rows, ...checkpoints].sort((a, b) => a.depth - b.depth);
}
