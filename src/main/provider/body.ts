import { setImmediate as nextTask } from 'node:timers/promises';
import { mapInSlices } from '../runtime/pace.ts';
import type { Request } from './request.ts';

/** Each part of a Blob has a cost of its own, so short items go together. */
const PART_LENGTH = 200_000;

/** The body as JSON, made a slice at a time: a full window with its images is tens of megabytes. */
export async function encodeBody({ input, ...fields }: Request['body'], signal: AbortSignal): Promise<Blob> {
  const parts: Blob[] = [];
  let text = JSON.stringify({ ...fields, input: [] }).slice(0, -2);
  let separator = '';
  const add = (item: unknown): void => {
    const json = JSON.stringify(item);
    text += separator;
    separator = ',';
    if (text.length + json.length < PART_LENGTH) return void (text += json);
    // Joined to the text, an image would be copied again, and at two bytes a character.
    parts.push(new Blob([text, json]));
    text = '';
  };
  // Reading a large window from the store has just taken a whole slice.
  await nextTask();
  await mapInSlices(input, add, signal);
  return new Blob([...parts, `${text}]}`]);
}
