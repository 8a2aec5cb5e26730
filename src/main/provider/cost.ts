import type { Model, ServiceTier } from '../../shared/models.ts';
import { priorityRate } from './catalogue.ts';
import { type RequestOptions, serviceTierOf } from './request.ts';

/** Above this many input tokens, a request's input costs twice as much and its output half as much again. */
export const PRICE_JUMP_TOKENS = 272_000;
const CACHE_WRITE_RATE = 1.25;
const FLEX_RATE = 0.5;
const WEB_SEARCH_FEE = 0.01;

export interface Usage {
  /** Includes those read from the cache and those written to it. */
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens?: number;
  outputTokens: number;
  webSearches?: number;
  /** The tier that the server says it used, which may be below the one asked for. */
  serviceTier?: ServiceTier;
}

export function isPastPriceJump({ isLocal }: Model, inputTokens: number): boolean {
  return !isLocal && inputTokens > PRICE_JUMP_TOKENS;
}

/** In US dollars. Null on a plan, or when the price is unknown. */
export function costOf(usage: Usage, options: Pick<RequestOptions, 'model' | 'serviceTier'>): number | null {
  const { model } = options;
  const { price } = model;
  if (!price) return null;
  const { inputTokens, cachedTokens, cacheWriteTokens = 0, outputTokens, webSearches = 0 } = usage;
  const plainTokens = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens);
  const input = (plainTokens + cacheWriteTokens * CACHE_WRITE_RATE) * price.input + cachedTokens * price.cached;
  const output = outputTokens * price.output;
  const tier = model.isLocal ? undefined : (usage.serviceTier ?? serviceTierOf(options));
  const standard = isPastPriceJump(model, inputTokens) ? input * 2 + output * 1.5 : input + output;
  const rate = tier === 'flex' ? FLEX_RATE : tier === 'priority' ? priorityRate(model.id) : 1;
  return (standard * rate) / 1e6 + webSearches * WEB_SEARCH_FEE;
}
