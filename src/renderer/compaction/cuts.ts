import type { Cuts } from '../../shared/compaction.ts';
import { formatCount } from '../../shared/format.ts';

export const CUTS: Record<keyof Cuts, (count: number) => string> = {
  shortenedMessages: (count) => `${formatCount(count, 'long message')} of yours kept without the middle`,
  stubbedOutputs: (count) => `${formatCount(count, 'tool output')} read only at the start and end`,
  splitTurns: (count) => `${formatCount(count, 'very long turn')} read in parts, without images`,
  skippedMessages: (count) => `${formatCount(count, 'message')} skipped`,
};

export function describeCuts(cuts: Cuts): string[] {
  const kinds = Object.keys(CUTS) as (keyof Cuts)[];
  return kinds.flatMap((kind) => (cuts[kind] ? CUTS[kind](cuts[kind]) : []));
}
