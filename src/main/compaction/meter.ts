import type { Meter } from '../../shared/conversations.ts';
import type { Access } from '../accounts/accounts.ts';
import { buildContext } from '../history/context.ts';
import { countBytes, sumTokens } from '../history/tokens.ts';
import type { Services } from '../services.ts';
import { readCircumstances } from '../store/context.ts';
import type { Store } from '../store/store.ts';
import type { Measurement } from '../store/usage.ts';
import { type EffectiveRequest, overheadTokens } from './effective-request.ts';

export const AHEAD_SHARE = 0.75;
export const LIMIT_SHARE = 0.9;
/** The rest of the window is the reply's. */
export const USABLE_SHARE = 0.95;
/** With pins and instructions past this share, a checkpoint on top of them can reach the limit at once. */
const CROWDED_SHARE = 0.65;
/** Beyond the newest entries, the running totals stand in, so that a long uncompacted history costs no more. */
const MAX_ENTRIES_READ = 2000;
/** Keeps the server's own framing of a small request from passing for a different tokenizer. */
const DAMPING_TOKENS = 200;

export interface Reading extends Omit<Meter, 'isPrepared' | 'notice'> {
  total: number;
  /** The same by our count alone. */
  estimate: number;
  /** The server's tokens for each of ours. */
  scale: number;
  bytes: number;
  checkpointId: number | null;
}

export const maxBytesKey = (identity: string | null): string => `max-bytes:${identity}`;

function scaleOf(measurement: Pick<Measurement, 'reported' | 'estimate'> | undefined): number {
  if (!measurement) return 1;
  return Math.min(5, Math.max(0.75, (measurement.reported + DAMPING_TOKENS) / (measurement.estimate + DAMPING_TOKENS)));
}

/** The size of the next request: what the server last reported, plus an estimate of what has changed since. */
export function readMeter({ store, clock }: Services, effective: EffectiveRequest<Access | null>): Reading {
  const { conversation, options } = effective;
  const { branches } = store;
  const identity = effective.access?.identity ?? null;
  const checkpoint = store.checkpoints.deepest(conversation, identity);
  const anchorDepth = checkpoint?.depth ?? -1;
  const lastUnread = Math.max(anchorDepth, (branches.head(conversation)?.depth ?? 0) - MAX_ENTRIES_READ);
  const unread = branches.totalAt(conversation, lastUnread) - branches.totalAt(conversation, anchorDepth);
  const entries = store.entries.heads(conversation, lastUnread + 1);
  const circumstances = readCircumstances(store, { ...effective, identity });
  const { parts, pinned } = buildContext({ ...circumstances, checkpoint, entries, now: clock.now() });
  const estimate = overheadTokens(options) + sumTokens(parts) + unread;

  const last = store.usage.lastMeasurement(conversation);
  const measurement = last?.identity === identity ? last : undefined;
  const scale = scaleOf(store.usage.lastComparison(conversation, identity));
  const checkpointId = checkpoint?.id ?? null;
  const stillHolds = measurement?.checkpoint === checkpointId && branches.find(conversation, measurement.entry);
  const corrected = stillHolds ? measurement.reported + (estimate - measurement.estimate) * scale : estimate * scale;
  const total = Math.max(0, Math.round(corrected));

  // A limit in bytes counts like the one in tokens: it shrinks the window to what the same share of bytes would hold.
  const bytes = parts.reduce(
    (sum, part) => sum + (part.source === 'entry' ? part.entry.bytes : countBytes(part.item)),
    unread * 4,
  );
  const maxBytes = store.meta.get<number>(maxBytesKey(identity)) ?? Infinity;
  const window = Math.min(effective.window, bytes > maxBytes / 2 ? Math.floor((total * maxBytes) / bytes) : Infinity);

  const share = (tokens: number): number => Math.floor(tokens * Math.min(scale, total / estimate));
  const tokensOf = (source: string): number =>
    sumTokens(parts.filter((part) => part.source === source && !pinned.includes(part)));
  const fixed = {
    instructions: share(overheadTokens(options) + tokensOf('initial')),
    pins: share(sumTokens(pinned)),
    checkpoint: share(tokensOf('checkpoint')),
  };
  const turns = total - fixed.instructions - fixed.pins - fixed.checkpoint;
  const limit = Math.floor(window * LIMIT_SHARE);
  const canSearchWeb = !!effective.access && !options.model.isLocal;
  return {
    ...fixed,
    canSearchWeb,
    turns,
    total,
    estimate,
    scale,
    bytes,
    checkpointId,
    model: options.model.id,
    window,
    limit,
  };
}

export function arePinsCrowding({ pins, instructions, window }: Reading): boolean {
  return pins > instructions && pins + instructions > window * CROWDED_SHARE;
}

/** Whether the compaction that opened this window left it so full that the next would follow at once. */
export function freedTooLittle(store: Store, conversation: string, { checkpointId, window }: Reading): boolean {
  return store.attempts.leftOver(conversation, checkpointId, window * AHEAD_SHARE);
}
