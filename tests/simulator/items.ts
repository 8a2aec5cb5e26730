import type { Body, Item, Part, Tool } from './types.ts';

export function inputOf(body: Body): Item[] {
  const input: unknown = body.input;
  if (typeof input === 'string') return [message('user', input)];
  return Array.isArray(input) ? body.input : [];
}

export function typeOf(item: Item): string {
  return item.type ?? 'message';
}

export function partsOf(item: Item): Part[] {
  const content = item.content ?? item.output ?? [];
  return typeof content === 'string' ? [{ type: 'input_text', text: content }] : content;
}

export function textOf(item: Item): string {
  return partsOf(item)
    .flatMap((part) => part.text ?? part.refusal ?? [])
    .join('\n');
}

export function lastUserText(body: Body): string {
  return textOf(inputOf(body).findLast((item) => item.role === 'user') ?? {});
}

export function toolsOf(body: Body): Tool[] {
  return [...(body.tools ?? []), ...inputOf(body).flatMap((item) => item.tools ?? [])];
}

export function message(role: string, text: string): Item {
  const type = role === 'assistant' ? 'output_text' : 'input_text';
  return { type: 'message', role, content: [{ type, text }] };
}

/** Starts the id of an item that followed reasoning, so that a replay can be checked without state. */
export const PAIRED = 'paired';
