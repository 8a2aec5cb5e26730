import { createRequire } from 'node:module';
import { isDeepStrictEqual } from 'node:util';
import { inputOf, partsOf } from './items.ts';
import { sealedTokens } from './sealing.ts';
import type { Body, Item, Request } from './types.ts';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

const ITEM_OVERHEAD = 4;
/** An image or a file, whatever its size. */
const ATTACHMENT_TOKENS = 1844;
const SMALLEST_CACHED_PREFIX = 1024;
/** The tokenizer is quadratic in an unbroken run, which filler text often is. */
const SLICE_LENGTH = 2048;

const counted = new Map<string, number>();
let tokenizer: Tokenizer | undefined;

function countO200k(text: string): number {
  tokenizer ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
  let total = 0;
  for (let start = 0; start < text.length; start += SLICE_LENGTH) {
    const slice = text.slice(start, start + SLICE_LENGTH);
    const tokens = counted.get(slice) ?? tokenizer.countTokens(slice, { disallowedSpecial: new Set() });
    counted.set(slice, tokens);
    total += tokens;
  }
  return total;
}

/** Counts tokens, and remembers enough of earlier requests to say how many were cached. */
export class Meter {
  readonly #count: (text: string) => number;
  readonly #previous = new Map<string, Body>();

  constructor(count = countO200k) {
    this.#count = count;
  }

  items(items: Item[]): number {
    return items.reduce((total, item) => total + this.#item(item), 0);
  }

  input(body: Body, items = inputOf(body)): number {
    return this.#count(body.instructions ?? '') + this.#tools(body) + this.items(items);
  }

  /** The prefix shared with the last request under the same key; this one then takes its place. */
  cache({ body, organization }: Request): number {
    if (!body.prompt_cache_key) return 0;
    const key = JSON.stringify([organization, body.model, body.prompt_cache_key]);
    const previous = this.#previous.get(key);
    this.#previous.set(key, body);
    if (!previous || !isDeepStrictEqual([previous.instructions, previous.tools], [body.instructions, body.tools]))
      return 0;
    const before = inputOf(previous);
    const items = inputOf(body);
    const differs = items.findIndex((item, index) => !isDeepStrictEqual(item, before[index]));
    const tokens = this.input(body, differs < 0 ? items : items.slice(0, differs));
    return tokens < SMALLEST_CACHED_PREFIX ? 0 : tokens;
  }

  #tools({ tools }: Body | Item): number {
    return tools?.length ? this.#count(JSON.stringify(tools)) : 0;
  }

  #item(item: Item): number {
    if (item.type === 'compaction_trigger') return 0;
    if (item.encrypted_content) return sealedTokens(item.encrypted_content);
    let total = ITEM_OVERHEAD + this.#tools(item);
    if (item.type === 'function_call') total += this.#count(`${item.name}${item.arguments}`);
    for (const part of partsOf(item)) {
      const text = part.text ?? part.refusal;
      total += text === undefined ? ATTACHMENT_TOKENS : this.#count(text);
    }
    return total;
  }
}
