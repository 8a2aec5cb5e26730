/** A prompt or a checkpoint. A checkpoint follows its anchor, whose depth it has. */
export interface Landmark {
  kind: 'prompt' | 'checkpoint';
  id: number;
  depth: number;
  /** The entry to reveal to get there. */
  entry: number;
  text: string;
  createdAt: number;
}

export interface OutlinePage {
  /** Oldest first. */
  landmarks: Landmark[];
  hasOlder: boolean;
  hasNewer: boolean;
  headDepth: number;
}
