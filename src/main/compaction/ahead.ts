import type { Checkpoint } from '../history/checkpoints.ts';
import type { Budget } from '../provider/retries.ts';
import type { Services } from '../services.ts';
import { findPrepared } from './commit.ts';
import type { EffectiveRequest } from './effective-request.ts';
import { estimateWork, isLarge } from './estimate.ts';
import type { Jobs } from './jobs.ts';
import { AHEAD_SHARE, type Reading, readMeter } from './meter.ts';
import type { Order } from './order.ts';
import { planAutoAnchor, tailTokens } from './plan.ts';
import { chooseRoute, needsModel } from './route.ts';
import { isHeldBack } from './triggers.ts';

/** Called as a reply ends, while the prompt cache still holds the prefix. */
export function prepareAhead(services: Services, jobs: Jobs, asked: EffectiveRequest, budget: Budget): void {
  const { store } = services;
  const { conversation, compaction, access } = asked;
  if (compaction.auto === false || compaction.ahead === false || jobs.running(conversation)) return;
  const meter = readMeter(services, asked);
  const effective = { ...asked, window: meter.window };
  if (meter.total <= meter.window * AHEAD_SHARE) return;
  const prepared = findPrepared(services, effective);
  // A new job would take the offer to apply it off the screen.
  if (prepared && (freesEnough(prepared, meter) || jobs.hasFailed(conversation))) return;
  if (isHeldBack(services, effective, meter)) return;
  if (store.attempts.hasWorkedAhead(conversation, access.identity, meter.checkpointId)) return;

  const anchor = planAutoAnchor(store, effective, tailTokens(meter.window) / meter.scale);
  if (!anchor) return;
  const order: Order = {
    effective,
    anchor,
    budget,
    trigger: 'ahead',
    reason: 'context_limit',
    phase: 'standalone_turn',
  };
  const route = chooseRoute(services, order);
  if (needsModel(route.strategy) && !isLarge(estimateWork(services, order, route, meter.scale))) jobs.start(order);
}

/** A manual result that lost a race can be of any size. Applied at the limit, it must leave time to work ahead again. */
function freesEnough({ strategy, tokensBefore, tokensAfter }: Checkpoint, { limit, window }: Reading): boolean {
  return strategy !== 'fresh' && limit - (tokensBefore - tokensAfter) <= window * AHEAD_SHARE;
}
