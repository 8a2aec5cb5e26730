/** What goes with a deleted turn because it was made from it. */
export interface DeletionImpact {
  checkpoints: number;
  pins: number;
  recallResults: number;
}

/** A message that waits for the reply before it. */
export interface QueuedMessage {
  id: string;
  text: string;
  /** Draft files, which the draft does not list meanwhile. */
  files: { key: number; name: string }[];
}
