import { randomId } from './http.ts';
import { PAIRED, inputOf, lastUserText, textOf, toolsOf } from './items.ts';
import { answer, digestOf, summaryOf } from './memory.ts';
import { seal } from './sealing.ts';
import type { Meter } from './tokens.ts';
import type { Item, Reply, Request } from './types.ts';
import { addSearch } from './web-search.ts';

export const DEFAULT_REASONING = 'Thinking it through.';

/** The output of a normal request, V2 and in-stream compaction included. */
export function outputOf(request: Request, reply: Reply): Item[] {
  const { kind, body, inputTokens } = request;
  if (reply.failed && reply.text === undefined) return [];
  if (kind === 'v2') return [...extraMessages(reply), ...compactionItems(request, reply)];
  const compacts = body.context_management?.some((rule) => inputTokens >= rule.compact_threshold);
  const reasons = Boolean(body.reasoning && body.reasoning.effort !== 'none') || reply.reasoning !== undefined;
  const spoken: Item[] = [];
  if (!reply.toolCall || reply.text !== undefined)
    spoken.push(assistantMessage(reply.text ?? defaultText(request, reply), reply));
  if (reply.toolCall) spoken.push(functionCall(request, reply.toolCall));
  addSearch(request, reply, spoken);
  if (reasons && spoken[0]) spoken[0].id = spoken[0].id?.replace('_', `_${PAIRED}`);
  return [
    ...(compacts ? compactionItems(request, reply) : []),
    ...(reasons ? [reasoningItem(request, reply)] : []),
    ...spoken,
  ];
}

/** V1 returns the whole next window: developer messages, the newest user messages, the item. */
export function v1OutputOf(request: Request, reply: Reply, meter: Meter, window: number): Item[] {
  if (reply.compactionItems === 0) return [];
  let room = window / 10;
  const kept = inputOf(request.body)
    .toReversed()
    .filter((item) => {
      if (item.role === 'user') return (room -= meter.items([item])) >= 0;
      return item.role === 'developer' && item.type !== 'additional_tools';
    })
    .toReversed()
    .map((item) => ({
      id: randomId('msg_'),
      type: 'message',
      status: 'completed',
      role: item.role,
      content: typeof item.content === 'string' ? [{ type: 'input_text', text: textOf(item) }] : item.content,
    }));
  const items = compactionItems(request, reply).map((item) => ({ ...item, created_by: 'system' }));
  return [...kept, ...extraMessages(reply), ...items];
}

function defaultText({ kind, body }: Request, reply: Reply): string {
  if (kind === 'title') return lastUserText(body).trim().split(/\s+/, 5).join(' ').slice(0, 60).toWellFormed();
  if (kind !== 'summary') return answer(lastUserText(body), inputOf(body));
  return summaryOf(digestOf(inputOf(body), reply.forget)) + ' more'.repeat(reply.compactionTokens ?? 0);
}

function compactionItems({ body, organization }: Request, reply: Reply): Item[] {
  const digest = digestOf(inputOf(body), reply.forget);
  return Array.from({ length: reply.compactionItems ?? 1 }, () => ({
    id: randomId('cmp_'),
    type: 'compaction',
    encrypted_content: seal(organization, digest, reply.compactionTokens),
  }));
}

function reasoningItem({ organization }: Request, { reasoning = DEFAULT_REASONING }: Reply): Item {
  return {
    id: randomId('rs_'),
    type: 'reasoning',
    summary: reasoning ? [{ type: 'summary_text', text: reasoning }] : [],
    encrypted_content: seal(organization, digestOf([])),
  };
}

function extraMessages(reply: Reply): Item[] {
  return reply.extraMessage ? [assistantMessage('The conversation was compacted.', {})] : [];
}

function assistantMessage(text: string, { refusal, incomplete, toolCall }: Reply): Item {
  return {
    id: randomId('msg_'),
    type: 'message',
    role: 'assistant',
    status: incomplete ? 'incomplete' : 'completed',
    phase: toolCall ? 'commentary' : 'final_answer',
    content: [
      refusal === undefined
        ? { type: 'output_text', text, annotations: [], logprobs: [] }
        : { type: 'refusal', refusal },
    ],
  };
}

function functionCall({ body }: Request, call: NonNullable<Reply['toolCall']>): Item {
  const namespace = toolsOf(body).find((group) => group.tools?.some((tool) => tool.name === call.name));
  return {
    id: randomId('fc_'),
    type: 'function_call',
    status: 'completed',
    call_id: randomId('call_'),
    name: call.name,
    ...(namespace && { namespace: namespace.name }),
    arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments),
  };
}
