import type { Meter } from '../../shared/conversations.ts';
import type { Access } from '../accounts/accounts.ts';
import { buildContext } from '../history/context.ts';
import { sumTokens } from '../history/tokens.ts';
import type { Services } from '../services.ts';
import type { Measurement } from '../store/usage.ts';
import { type EffectiveRequest, overheadTokens } from './effective-request.ts';

const LIMIT_SHARE = 0.9;
/** Beyond the newest entries, the running totals stand in, so that a long uncompacted history costs no more. */
const MAX_ENTRIES_READ = 2000;
/** In a smaller request, the server's own framing would swamp the comparison. */
const MIN_ESTIMATE_FOR_SCALE = 300;

export interface Reading extends Meter {
  total: number;
  /** The server's tokens for each of ours. */
  scale: number;
}

function scaleOf(measurement: Measurement | undefined): number {
  if (!measurement || measurement.estimate < MIN_ESTIMATE_FOR_SCALE) return 1;
  return Math.min(5, Math.max(0.75, measurement.reported / measurement.estimate));
}

/** The size of the next request: what the server last reported, plus an estimate of what has changed since. */
export function readMeter({ store, clock }: Services, effective: EffectiveRequest<Access | null>): Reading {
  const { conversation, options, window } = effective;
  const identity = effective.access?.identity ?? null;
  const checkpoint = store.checkpoints.deepest(conversation, identity);
  const anchorDepth = checkpoint?.depth ?? -1;
  const lastUnread = Math.max(anchorDepth, (store.branches.head(conversation)?.depth ?? 0) - MAX_ENTRIES_READ);
  const totalAt = (depth: number): number => store.branches.at(conversation, depth)?.totalTokens ?? 0;
  const entries = store.entries.heads(conversation, lastUnread + 1);
  const { parts } = buildContext({ checkpoint, entries, identity, now: clock.now() });

  const last = store.usage.lastMeasurement(conversation);
  const measurement = last?.identity === identity && last.model === options.model.id ? last : undefined;
  const scale = scaleOf(measurement);
  const estimate = overheadTokens(options) + sumTokens(parts) + totalAt(lastUnread) - totalAt(anchorDepth);
  const stillHolds =
    measurement?.checkpoint === (checkpoint?.id ?? null) && store.branches.find(conversation, measurement.entry);
  const total = Math.max(
    0,
    Math.round(stillHolds ? measurement.reported + (estimate - measurement.estimate) * scale : estimate * scale),
  );

  const share = (tokens: number): number => Math.floor(tokens * Math.min(scale, total / estimate));
  const tokensOf = (source: string): number => sumTokens(parts.filter((part) => part.source === source));
  const fixed = {
    instructions: share(overheadTokens(options) + tokensOf('initial')),
    pins: 0,
    checkpoint: share(tokensOf('checkpoint')),
  };
  const turns = total - fixed.instructions - fixed.pins - fixed.checkpoint;
  return { ...fixed, turns, total, scale, model: options.model.id, window, limit: Math.floor(window * LIMIT_SHARE) };
}
