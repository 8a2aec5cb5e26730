import { partsOf } from './items.ts';
import type { Item } from './types.ts';

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

/** A place in a stream where it can be held or cut. 'end' comes just before the last event. */
export type Point = 'headers' | 'reasoning' | 'mid-stream' | 'text' | 'item' | 'end';
export type Step = StreamEvent | Point;

/** The events that deliver one output item, with the points between them. */
export function* itemSteps(item: Item, index: number): Generator<Step> {
  const where = { item_id: item.id, output_index: index };
  const added = (blank: Item): StreamEvent => ({
    type: 'response.output_item.added',
    output_index: index,
    item: { ...item, ...blank },
  });
  if (item.type === 'reasoning') {
    yield added({ summary: [], encrypted_content: undefined });
    yield* reasoningSteps(item, where);
  } else if (item.type === 'compaction') {
    yield added({ encrypted_content: '' });
    yield* [{ type: 'response.compaction.compacting', ...where }, 'mid-stream', 'text'] as const;
  } else if (item.type === 'web_search_call') {
    yield added({ action: undefined, status: 'in_progress' });
    for (const step of ['in_progress', 'searching']) yield { type: `response.web_search_call.${step}`, ...where };
    yield* ['mid-stream', { type: 'response.web_search_call.completed', ...where }] as const;
  } else if (item.type === 'function_call') {
    yield added({ arguments: '', status: 'in_progress' });
    yield* withPoints(deltas('response.function_call_arguments.delta', item.arguments, where));
    yield { type: 'response.function_call_arguments.done', ...where, name: item.name, arguments: item.arguments };
  } else {
    yield added({ content: [], status: 'in_progress' });
    yield* messageSteps(item, where);
  }
  yield { type: 'response.output_item.done', output_index: index, item };
  yield item.type === 'reasoning' ? 'reasoning' : 'item';
}

function* reasoningSteps(item: Item, where: object): Generator<Step> {
  for (const [index, part] of (item.summary ?? []).entries()) {
    const at = { ...where, summary_index: index };
    yield { type: 'response.reasoning_summary_part.added', ...at, part: { ...part, text: '' } };
    yield* deltas('response.reasoning_summary_text.delta', part.text, at);
    yield { type: 'response.reasoning_summary_text.done', ...at, text: part.text };
    yield { type: 'response.reasoning_summary_part.done', ...at, part };
  }
}

function* messageSteps(item: Item, where: object): Generator<Step> {
  for (const [index, part] of partsOf(item).entries()) {
    const at = { ...where, content_index: index };
    const field = part.type === 'refusal' ? 'refusal' : 'text';
    yield { type: 'response.content_part.added', ...at, part: { ...part, [field]: '' } };
    yield* withPoints(deltas(`response.${part.type}.delta`, part[field], at));
    for (const [annotation_index, annotation] of ((part.annotations ?? []) as object[]).entries())
      yield { type: 'response.output_text.annotation.added', ...at, annotation_index, annotation };
    yield { type: `response.${part.type}.done`, ...at, [field]: part[field] };
    yield { type: 'response.content_part.done', ...at, part };
  }
}

/** About a word each. */
function deltas(type: string, text: string | undefined, where: object): StreamEvent[] {
  return (text?.match(/\s*\S{1,24}|\s+/gu) ?? []).map((delta) => ({ type, ...where, delta }));
}

function withPoints(events: StreamEvent[]): Step[] {
  const half = Math.ceil(events.length / 2);
  return [...events.slice(0, half), 'mid-stream', ...events.slice(half), 'text'];
}
