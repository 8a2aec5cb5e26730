import type { NextRequest } from '../../../shared/inspector.ts';
import type { Quote } from '../../../shared/models.ts';
import { findPrepared } from '../../compaction/commit.ts';
import { LIMIT_SHARE, type Reading, USABLE_SHARE, arePinsCrowding, readMeter } from '../../compaction/meter.ts';
import { findCause, isHeldBack } from '../../compaction/triggers.ts';
import { chargesCacheWrites } from '../../provider/catalogue.ts';
import { costOf, isPastPriceJump } from '../../provider/cost.ts';
import { preambleOf } from '../request.ts';
import type { Inspection } from './inspection.ts';
import { sectionsOf } from './parts.ts';

type Subject = Pick<Inspection, 'services' | 'effective'>;

const CACHE_TTL_MS = 30 * 60_000;
/** A shorter prompt is not cached. */
const MIN_CACHED_TOKENS = 1024;

/** The meter with the draft in it. Its scale spreads the total over the parts, so that they add up. */
export function measure({ services, effective, draft }: Inspection): Reading {
  const meter = readMeter(services, effective);
  const scale = meter.total / meter.estimate;
  return { ...meter, scale, total: meter.total + Math.round((draft?.tokens ?? 0) * scale) };
}

export function forecast(inspection: Inspection): NextRequest {
  const { options } = inspection.effective;
  const meter = measure(inspection);
  return {
    model: options.model.name,
    tokens: meter.total,
    window: meter.window,
    sections: sectionsOf(inspection, meter.scale),
    unlistedTokens: Math.round(inspection.unlistedTokens * meter.scale),
    first: whatComesFirst(inspection, meter),
    ...priceInput(inspection, meter),
  };
}

/** The same forecast for each of the account's models. The context is measured once, since only the window differs. */
export function quoteModels(services: Subject['services'], own: Subject['effective']): Quote[] {
  const reading = readMeter(services, own);
  const byteWindow = reading.window < own.window ? reading.window : Infinity;
  return services.models.list(own.access).map((model) => {
    const window = Math.min(services.models.workingWindow(model), byteWindow);
    const subject = { services, effective: { ...own, window, options: { ...own.options, model } } };
    const meter = { ...reading, window, limit: Math.floor(window * LIMIT_SHARE) };
    const { cache, cost } = priceInput(subject, meter);
    return {
      model: model.id,
      cost: cost?.warm ?? null,
      isCached: cache !== null,
      isPastPriceJump: isPastPriceJump(model, meter.total),
      compactsFirst: whatComesFirst(subject, meter) !== null,
    };
  });
}

function priceInput(subject: Subject, meter: Reading): Pick<NextRequest, 'cache' | 'cost'> {
  const { options } = subject.effective;
  const { total } = meter;
  const cache = findCache(subject, meter);
  const isWritten = total >= MIN_CACHED_TOKENS && chargesCacheWrites(options.model);
  const costWith = (cachedTokens: number): number | null =>
    costOf(
      { inputTokens: total, cachedTokens, cacheWriteTokens: isWritten ? total - cachedTokens : 0, outputTokens: 0 },
      options,
    );
  const warm = costWith(cache?.tokens ?? 0);
  const cold = costWith(0);
  return { cache, cost: warm === null || cold === null ? null : { warm, cold } };
}

function findCache({ services: { store, clock }, effective }: Subject, meter: Reading): NextRequest['cache'] {
  const { conversation, access, options } = effective;
  const last = store.usage.lastMeasurement(conversation);
  if (!last || last.identity !== access?.identity || last.model !== options.model.id) return null;
  const until = last.createdAt + CACHE_TTL_MS;
  const isSamePrefix =
    last.checkpoint === meter.checkpointId &&
    last.preamble === preambleOf(store, effective, last.entry) &&
    store.branches.find(conversation, last.entry);
  if (!isSamePrefix || until <= clock.now() || last.inputTokens < MIN_CACHED_TOKENS) return null;
  return { tokens: Math.min(last.inputTokens, meter.total), until };
}

function whatComesFirst({ services, effective: asked }: Subject, meter: Reading): NextRequest['first'] {
  if (!asked.access || asked.compaction.auto === false) return null;
  const effective = { ...asked, access: asked.access };
  if (!findCause(services, effective, meter, { phase: 'pre_turn', wasRefused: false })) return null;
  if (findPrepared(services, effective)) return 'prepared';
  if (meter.total <= meter.window * USABLE_SHARE && isHeldBack(services, effective, meter)) return null;
  const wasUndone = services.store.checkpoints.wasUndone(effective.conversation, meter.checkpointId);
  return wasUndone || arePinsCrowding(meter) ? 'question' : 'compaction';
}
