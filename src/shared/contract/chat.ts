import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { DeletionImpact } from '../turns.ts';
import { choice, conversation, text } from './fields.ts';

/** The keys of draft files. */
const files = z.array(z.int()).optional();

export const chat = {
  /** Returns once the message is on disk and the draft is cleared. With `replacing`, it is an edit of that message. */
  send: oc.input(conversation.extend({ text, replacing: z.int().optional(), files })),
  /** Asks again for the reply to `entry`'s turn, or to the last turn. An earlier reply stays as another version. */
  retry: oc.input(conversation.extend({ entry: z.int().optional() })),
  /** Answers the conversation's failure with one of its choices, and goes on with the turn. */
  choose: oc.input(conversation.extend({ choice })),
  /** Like `send`, but while a reply is being written the message waits, on disk, for it to end well. */
  sendOrQueue: oc.input(conversation.extend({ text, files })),
  /** Sends the first message of a queue that a stop or a failure has paused. */
  sendQueued: oc.input(conversation),
  /** The files of a message that is taken back return to the draft. */
  unqueue: oc.input(conversation.extend({ message: z.string(), isTakenBack: z.boolean().optional() })),
  stop: oc.input(conversation),
};

/** Each acts on the whole turn that holds `entry`. */
export const turns = {
  /** Copies the branch through that turn, or all of it, into a new conversation. Returns its id. */
  fork: oc.input(conversation.extend({ entry: z.int().optional() })).output(type<string>()),
  impact: oc.input(conversation.extend({ entry: z.int() })).output(type<DeletionImpact>()),
  delete: oc.input(conversation.extend({ entry: z.int() })),
  undoDelete: oc.input(conversation),
};
