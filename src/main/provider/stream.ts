import type { Response, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { PleatError } from '../../shared/errors.ts';
import { MAX_TEXT_LENGTH, SERVER_LIMITS } from '../../shared/limits.ts';
import type { Item } from '../history/items.ts';
import type { Usage } from './cost.ts';
import { type Failure, cutShort } from './errors.ts';
import { parseItem, parseUsage } from './items.ts';
import { tooMuch } from './watch.ts';

const WINDOW_FULL = "The answer was cut off because the model's window is full. Compact, then try again.";

export interface Result {
  items: Item[];
  usage: Usage | null;
  /** Set when the server ended the response early. It is paid for all the same. */
  cutOff?: PleatError;
}

export interface StreamListener {
  onText(kind: 'assistant' | 'reasoning' | 'search', text: string): void;
  /** The text has ended. Its item follows when this resolves. */
  onTextEnd(): Promise<void>;
  onItem(item: Item, isWhole: boolean): void;
}

/** The SDK's loop also ends quietly on an abort, an early close or a failure. Only `response.completed` is success. */
export async function readStream(
  events: AsyncIterable<ResponseStreamEvent>,
  listener: StreamListener | undefined,
  toError: (failure: Failure) => Error,
  onAlive: () => void,
  sharedWindow?: number,
): Promise<Result> {
  const items: Item[] = [];
  let length = 0;
  const show: StreamListener['onText'] = (kind, text) => {
    if (typeof text !== 'string') throw new PleatError('invalid-result', 'The server sent malformed text. Try again.');
    if ((length += text.length) > MAX_TEXT_LENGTH) throw tooMuch('a reply of over four million characters');
    listener?.onText(kind, text);
  };
  const take = (raw: unknown): void => {
    const item = parseItem(raw);
    if (!item) return;
    if (items.push(item) > SERVER_LIMITS.items) throw tooMuch(`a reply of over ${SERVER_LIMITS.items} parts`);
    listener?.onItem(item, (raw as { status?: string }).status !== 'incomplete');
  };

  for await (const event of events) {
    onAlive();
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        show('assistant', event.delta);
        break;
      case 'response.output_item.added':
        if (event.item.type === 'reasoning') show('reasoning', '');
        if (event.item.type === 'web_search_call') show('search', '');
        break;
      case 'response.reasoning_summary_part.added':
        if (event.summary_index > 0) show('reasoning', '\n\n');
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        show('reasoning', event.delta);
        break;
      case 'response.output_item.done':
        await listener?.onTextEnd();
        take(event.item);
        break;
      case 'response.completed': {
        // The Codex backend leaves this list empty, and some servers send nothing but it.
        if (items.length === 0) (event.response.output as unknown[] | undefined)?.forEach(take);
        const usage = usageOf(event.response, items);
        // llama.cpp calls a response complete when it has run out of window. Only the count gives that away.
        const isFull = usage && usage.inputTokens + usage.outputTokens === sharedWindow;
        return { items, usage, cutOff: isFull ? new PleatError('overflow', WINDOW_FULL) : undefined };
      }
      case 'response.incomplete':
        return {
          items,
          usage: usageOf(event.response, items),
          cutOff: incomplete(event.response.incomplete_details?.reason),
        };
      case 'response.failed':
        throw toError({ error: event.response.error });
      case 'error':
        throw toError({ error: event });
      default:
    }
  }
  throw cutShort();
}

/** Opening a page, or looking in one, has no fee. */
function usageOf(response: Response, items: Item[]): Usage | null {
  const usage = parseUsage(response.usage, response.service_tier);
  const searches = items.filter((item) => item.type === 'web_search_call' && item.action?.type === 'search');
  return usage && { ...usage, webSearches: searches.length };
}

function incomplete(reason: string | undefined): PleatError {
  const message =
    reason === 'content_filter'
      ? "The provider's content filter cut the answer off."
      : 'The answer was cut off at the longest that the model can write.';
  return new PleatError('incomplete', message, reason);
}
