import type { CheckpointSummary } from '../../shared/compaction.ts';
import type { Item } from './items.ts';

export type CheckpointState = 'piece' | 'prepared' | 'applied' | 'undone' | 'rejected';

export interface Checkpoint extends CheckpointSummary {
  /** The last entry that it replaces, and that entry's depth. */
  anchor: number;
  depth: number;
  /** The checkpoint that opened the window before. */
  previous: number | null;
  /** The number of the window that it opens. The one before any checkpoint is 0. */
  windowNumber: number;
  /** Who can read its encrypted item. Null when anyone can read all of it. */
  identity: string | null;
  /** The fingerprint of the context that it was made from. */
  inputHash: string;
  state: CheckpointState;
  model: string;
  items: Item[];
}
