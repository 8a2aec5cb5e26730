import type { NextRequest } from '../../../shared/inspector.ts';
import { findPrepared } from '../../compaction/commit.ts';
import { type Reading, USABLE_SHARE, arePinsCrowding, readMeter } from '../../compaction/meter.ts';
import { findCause, isHeldBack } from '../../compaction/triggers.ts';
import { costOf } from '../../provider/catalogue.ts';
import type { Inspection } from './inspection.ts';
import { sectionsOf } from './parts.ts';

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
  const { access, options } = inspection.effective;
  const meter = measure(inspection);
  const cache = findCache(inspection, meter);
  const price = access?.credential.kind === 'api-key' ? options.model.price : null;
  const usage = { inputTokens: meter.total, cachedTokens: 0, outputTokens: 0 };
  return {
    model: options.model.name,
    tokens: meter.total,
    window: meter.window,
    sections: sectionsOf(inspection, meter.scale),
    unlistedTokens: Math.round(inspection.unlistedTokens * meter.scale),
    first: whatComesFirst(inspection, meter),
    cache,
    cost: price && { warm: costOf({ ...usage, cachedTokens: cache?.tokens ?? 0 }, price), cold: costOf(usage, price) },
  };
}

function findCache({ services: { store, clock }, effective }: Inspection, meter: Reading): NextRequest['cache'] {
  const { conversation, access, options } = effective;
  const last = store.usage.lastMeasurement(conversation);
  if (!last || last.identity !== access?.identity || last.model !== options.model.id) return null;
  const until = last.createdAt + CACHE_TTL_MS;
  const isSamePrefix = last.checkpoint === meter.checkpointId && store.branches.find(conversation, last.entry);
  if (!isSamePrefix || until <= clock.now() || last.inputTokens < MIN_CACHED_TOKENS) return null;
  return { tokens: Math.min(last.inputTokens, meter.total), until };
}

function whatComesFirst({ services, effective: asked }: Inspection, meter: Reading): NextRequest['first'] {
  if (!asked.access || asked.compaction.auto === false) return null;
  const effective = { ...asked, access: asked.access };
  if (!findCause(services, effective, meter, { phase: 'pre_turn', wasRefused: false })) return null;
  if (findPrepared(services, effective)) return 'prepared';
  if (meter.total <= meter.window * USABLE_SHARE && isHeldBack(services, effective, meter)) return null;
  const wasUndone = services.store.checkpoints.wasUndone(effective.conversation, meter.checkpointId);
  return wasUndone || arePinsCrowding(meter) ? 'question' : 'compaction';
}
