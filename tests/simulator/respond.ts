import type { ServerResponse } from 'node:http';
import { windowOf } from './catalogue.ts';
import { type Pause, deliverJson, deliverStream } from './delivery.ts';
import { type Step, itemSteps } from './events.ts';
import { nowInSeconds, randomId } from './http.ts';
import { outputOf, v1OutputOf } from './model.ts';
import { sendError } from './refusal.ts';
import type { Meter } from './tokens.ts';
import type { Item, Options, Reply, Request } from './types.ts';
import { searchTokens } from './web-search.ts';

interface Answer {
  request: Request;
  response: ServerResponse;
  reply: Reply;
  pause: Pause;
  meter: Meter;
  options: Options;
}

/** Answers a request that passed every check. */
export async function respond(answer: Answer): Promise<void> {
  const { request, response, reply, pause, meter, options } = answer;
  const { kind, body, credential } = request;
  const error = reply.error ?? (reply.failed && !body.stream ? { status: 500, code: reply.failed } : undefined);
  await pause(error ? 'end' : 'headers');
  if (response.destroyed) return;
  request.status = error?.status ?? 200;
  if (error) return sendError(response, error);

  const base = { id: randomId('resp_'), created_at: nowInSeconds() };
  if (kind === 'v1') {
    const output = v1OutputOf(request, reply, meter, windowOf(body.model, options));
    const usage = usageOf(
      answer,
      output.filter((item) => item.type === 'compaction'),
    );
    return deliverJson(response, { ...base, object: 'response.compaction', output, usage }, reply, pause);
  }

  const output = outputOf(request, reply);
  const started = {
    ...base,
    object: 'response',
    model: body.model,
    service_tier: reply.serviceTier ?? body.service_tier ?? 'default',
    status: 'in_progress',
    error: null,
    incomplete_details: null,
    output: [],
    usage: null,
  };
  const ended = { ...started, output, usage: usageOf(answer, output), ...outcomeOf(reply) };
  if (!body.stream) return deliverJson(response, ended, reply, pause);

  if (credential === 'codex') response.setHeaders(codexHeaders());
  const steps: Step[] = [
    { type: 'response.created', response: started },
    { type: 'response.in_progress', response: started },
    ...output.flatMap((item, index) => [...itemSteps(item, index)]),
    'end',
    { type: `response.${ended.status}`, response: credential === 'codex' ? { ...ended, output: [] } : ended },
  ];
  return deliverStream(response, steps, reply, pause, options.deltaDelayMs ?? 0);
}

function outcomeOf({ failed, incomplete }: Reply): { status: string; [field: string]: unknown } {
  if (failed)
    return { status: 'failed', error: { code: failed, message: `The response failed: ${failed}.` }, usage: null };
  if (incomplete) return { status: 'incomplete', incomplete_details: { reason: incomplete } };
  return { status: 'completed' };
}

function usageOf({ request, reply, meter }: Answer, generated: Item[]): object {
  const input = reply.usage?.input_tokens ?? request.inputTokens + searchTokens(generated);
  const output = reply.usage?.output_tokens ?? meter.items(generated);
  const reasoning = meter.items(generated.filter((item) => item.type === 'reasoning'));
  return {
    input_tokens: input,
    input_tokens_details: {
      cached_tokens: Math.min(request.cachedTokens, input),
      cache_write_tokens: reply.usage?.cache_write_tokens ?? 0,
    },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: Math.min(reasoning, output) },
    total_tokens: input + output,
  };
}

function codexHeaders(): Headers {
  return new Headers({
    'x-codex-turn-state': randomId('state_'),
    'x-codex-primary-used-percent': '12',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(nowInSeconds() + 3600),
    'x-codex-secondary-used-percent': '47.5',
    'x-codex-secondary-window-minutes': '10080',
    'x-codex-secondary-reset-at': String(nowInSeconds() + 3 * 86_400),
  });
}
