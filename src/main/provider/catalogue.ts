import type { AccountKind } from '../../shared/accounts.ts';
import { EFFORTS, type Model, type Price } from '../../shared/models.ts';

export const DEFAULT_MODEL = 'gpt-6.2-sol';

/** Above this many input tokens, a request's input costs twice as much and its output half as much again. */
export const PRICE_JUMP_TOKENS = 272_000;
const UNKNOWN_WINDOW = 128_000;
const API_WINDOW = 922_000;
const PLAN_WINDOW = 272_000;

interface Facts {
  price: Price;
  /** Where it is not confirmed to be larger, it is the plan's. */
  apiWindow?: number;
  planWindow?: number;
  compHash?: string;
}

const price = (input: number, cached: number, output: number): Price => ({ input, cached, output });

const CATALOGUE = new Map<string, Facts>([
  ['gpt-6.3-astra', { price: price(8, 0.4, 40) }],
  ['gpt-6.2-astra', { price: price(8, 0.4, 40) }],
  ['gpt-6-astra', { price: price(10, 1, 50), apiWindow: API_WINDOW }],
  ['gpt-6.2-sol', { price: price(2, 0.1, 10), planWindow: 500_000 }],
  ['gpt-6.1-sol', { price: price(2, 0.1, 10), apiWindow: API_WINDOW, planWindow: 500_000 }],
  ['gpt-6.1-terra', { price: price(1, 0.05, 5), planWindow: 500_000 }],
  ['gpt-6-sol', { price: price(2, 0.2, 10), apiWindow: API_WINDOW }],
  ['gpt-6-luna', { price: price(0.1, 0.01, 0.5), apiWindow: API_WINDOW }],
  ['gpt-5.6-sol', { price: price(4, 0.4, 20), apiWindow: API_WINDOW }],
  ['gpt-5.6-terra', { price: price(2, 0.2, 12), apiWindow: API_WINDOW }],
  ['gpt-5.6-luna', { price: price(0.2, 0.02, 1.2), apiWindow: API_WINDOW }],
  ['gpt-5.5', { price: price(5, 0.5, 30), compHash: '2911' }],
]);

export const CATALOGUE_IDS: readonly string[] = [...CATALOGUE.keys()];

export function knownWindow(id: string, kind: AccountKind): number | undefined {
  const facts = CATALOGUE.get(id);
  return facts && ((kind === 'api-key' ? facts.apiWindow : undefined) ?? facts.planWindow ?? PLAN_WINDOW);
}

export function describeModel(id: string, kind: AccountKind): Model {
  const facts = CATALOGUE.get(id);
  if (!facts) return { id, name: id, window: UNKNOWN_WINDOW, price: null, compHash: null, efforts: [] };
  return {
    id,
    name: id.replace('gpt', 'GPT').replace(/-([a-z])/, (_, initial: string) => ` ${initial.toUpperCase()}`),
    window: knownWindow(id, kind) ?? UNKNOWN_WINDOW,
    price: facts.price,
    compHash: facts.compHash ?? '3000',
    efforts: EFFORTS,
  };
}

export interface Usage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

/** In US dollars. */
export function costOf({ inputTokens, cachedTokens, outputTokens }: Usage, price: Price): number {
  const isLong = inputTokens > PRICE_JUMP_TOKENS;
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * price.cached;
  return (input * (isLong ? 2 : 1) + outputTokens * price.output * (isLong ? 1.5 : 1)) / 1e6;
}
