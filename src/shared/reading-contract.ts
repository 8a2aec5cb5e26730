import { oc, type } from '@orpc/contract';
import { z } from 'zod';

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

const conversation = z.object({ conversation: z.string() });
const count = z.int().min(0).max(200);

export const readingContract = {
  /** Up to `older` prompts before a depth and `newer` from it on, with the checkpoints among them. */
  outline: oc.input(conversation.extend({ depth: z.int(), older: count, newer: count })).output(type<OutlinePage>()),
  /** The current branch, as it is exported. */
  markdown: oc.input(conversation).output(type<string>()),
  /** Downloads an image that the user asked to see. */
  image: oc.input(z.object({ url: z.string().max(8192, 'That address is too long.') })).output(type<Blob>()),
};
