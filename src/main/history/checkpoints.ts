import type { CheckpointSummary, Cuts } from '../../shared/compaction.ts';
import type { Item } from './items.ts';

export type CheckpointState = 'piece' | 'prepared' | 'applied' | 'undone' | 'rejected';

export interface Checkpoint extends CheckpointSummary {
  /** The last entry that it replaces, and that entry's depth. */
  anchor: number;
  depth: number;
  /** A checkpoint's id is also the id of the window that it opens. This is the window before. */
  previous: number | null;
  /** The checkpoint whose summary the user edited to make this one. */
  edits?: number | null;
  /** The first window, before any checkpoint, is number 0. */
  windowNumber: number;
  /** Who may be sent it. Null when anyone can read all of it. */
  identity: string | null;
  /** Who made it, when that was an API key working for a ChatGPT account. */
  madeBy: string | null;
  /** The fingerprint of the context that it was made from. */
  inputHash: string;
  state: CheckpointState;
  model: string;
  isMidTurn: boolean;
  /** For a piece that ends inside its anchor's turn: how much of that turn's plain text it has read. */
  textOffset: number;
  items: Item[];
}

export function addCuts(a: Cuts, b: Cuts): Cuts {
  const sum = { ...a };
  for (const [kind, count] of Object.entries(b) as [keyof Cuts, number][])
    if (count) sum[kind] = (sum[kind] ?? 0) + count;
  return sum;
}
