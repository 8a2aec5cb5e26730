import { setImmediate as nextTask } from 'node:timers/promises';
import { mapInSlices } from '../runtime/pace.ts';
import type { Request } from './request.ts';

/** Each part of a Blob has a cost of its own, so short items go together. */
const PART_LENGTH = 200_000;
const STRETCH_BYTES = 16_384;
/** So many letters and digits in a row can only be inside a string. The first few may end an escape. */
const BASE64 = /^[\w+/]{1000,}$/;
const ESCAPE_LENGTH = 5;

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

/**
 * A body of JSON that may repeat tens of megabytes of images. It is decoded a slice at a time, and stretches of base64
 * are kept from the parser, which cannot pause, and put back into their strings afterwards.
 */
export async function decodeBody({ body }: Response, signal: AbortSignal): Promise<unknown> {
  const stretches: Uint8Array[] = [];
  for await (const chunk of body ?? []) {
    const bytes = chunk as Uint8Array;
    for (let at = 0; at < bytes.length; at += STRETCH_BYTES) stretches.push(bytes.subarray(at, at + STRETCH_BYTES));
  }
  const decoder = new TextDecoder();
  const mark = `<${crypto.randomUUID()}>`;
  const kept: string[] = [];
  const shorten = (bytes: Uint8Array): string => {
    const text = decoder.decode(bytes, { stream: true });
    if (!BASE64.test(text)) return text;
    return `${text.slice(0, ESCAPE_LENGTH)}${mark}${kept.push(text.slice(ESCAPE_LENGTH)) - 1}${mark}`;
  };
  // Adding strings copies nothing, as joining them would.
  const restore = (text: string): string =>
    text.split(mark).reduce((whole, part, index) => whole + (index % 2 ? kept[Number(part)] : part));
  const json = (await mapInSlices(stretches, shorten, signal)).join('');
  if (kept.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, value: unknown) => (typeof value === 'string' ? restore(value) : value));
}
