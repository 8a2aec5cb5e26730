import type { Job, Reason, TurnPhase } from '../../shared/compaction.ts';
import { type Choice, PleatError } from '../../shared/errors.ts';
import { unlessAborted } from '../abort.ts';
import { ProviderError } from '../provider/errors.ts';
import type { Budget } from '../provider/retries.ts';
import type { Services } from '../services.ts';
import { findPrepared } from './commit.ts';
import type { EffectiveRequest } from './effective-request.ts';
import { estimateWork, isLarge } from './estimate.ts';
import type { Jobs } from './jobs.ts';
import { AHEAD_SHARE, type Reading, USABLE_SHARE, freedTooLittle, maxBytesKey, readMeter } from './meter.ts';
import { describeEstimate, whatFills } from './notices.ts';
import type { Order } from './order.ts';
import { planAutoAnchor, tailTokens } from './plan.ts';
import { chooseRoute, needsModel } from './route.ts';
import type { RunningJob } from './slot.ts';

/** The brake: once with the newest turns left verbatim, and once without. */
const MAX_COMPACTIONS_IN_A_ROW = 2;
/** What Continue now leaves verbatim. */
const SKIP_TAIL_SHARE = 0.4;
const MIN_LEARNED_TOKENS = 1000;
const MIN_LEARNED_BYTES = 250_000;

export interface TurnControls {
  signal: AbortSignal;
  budget: Budget;
  /** The user's answer to the question that ended the last try. */
  choice: Choice | undefined;
  waitFor(this: void, words: string | null): void;
}

type Cause = Pick<Order, 'reason' | 'previousModel'>;

/** Decides, for one turn, when to compact, and when the turn must wait for it. */
export class Policy {
  readonly #services: Services;
  readonly #jobs: Jobs;
  readonly #turn: TurnControls;
  #compactions = 0;
  /** The server's refusal of the context as it now stands. */
  #overflow: PleatError | undefined;
  /** A window that the server has refused, and that this turn keeps under. */
  #refusedWindow = Infinity;

  constructor(services: Services, jobs: Jobs, turn: TurnControls) {
    this.#services = services;
    this.#jobs = jobs;
    this.#turn = turn;
  }

  /** Returns when the request may leave. Throws when it cannot, or when the user must choose. */
  async makeRoom(asked: EffectiveRequest): Promise<void> {
    const { store } = this.#services;
    const { conversation } = asked;
    const phase = store.branches.head(conversation)?.kind === 'user' ? 'pre_turn' : 'mid_turn';
    for (;;) {
      this.#turn.signal.throwIfAborted();
      const meter = readMeter(this.#services, asked);
      const effective = { ...asked, window: Math.min(meter.window, this.#refusedWindow) };
      const cause = this.#cause(effective, meter, phase);
      if (!cause) return;
      const fits = !this.#overflow && meter.total <= meter.window * USABLE_SHARE;

      if (effective.compaction.auto === false && !this.#turn.choice) {
        if (!this.#overflow && meter.estimate <= Math.max(effective.window, effective.options.model.window)) return;
        const message = "The conversation does not fit the model's window, and automatic compaction is off.";
        throw new PleatError('overflow', message, this.#overflow?.detail).offering('compact', 'skip');
      }
      if (await this.#usePrepared(effective)) continue;

      const running = this.#jobs.running(conversation);
      if (fits && (running || this.#compactions > 0 || this.#isHeldBack(effective, meter))) return;
      const job = running ?? this.#startJob(effective, meter, cause, phase, fits);
      if (!job) {
        if (!this.#overflow && meter.estimate <= meter.window) return;
        throw new PleatError(
          'no-room',
          `Compacting cannot make enough room. ${whatFills(meter)}`,
          this.#overflow?.detail,
        );
      }

      const ended = await this.#wait(job, !running);
      if (ended.status === 'done') this.#overflow = undefined;
      else if (ended.status === 'failed' && ended.problem.code === 'rebuilding') this.#compactions = 0;
      else if (fits) return;
      else if (ended.status === 'cancelled' && !this.#jobs.running(conversation)) {
        const message = 'The compaction was cancelled, and the conversation does not fit the window without it.';
        throw new PleatError('needs-compaction', message).offering('compact', 'skip');
      } else if (ended.status === 'failed' && !running) {
        const { code, message, detail, link } = ended.problem;
        const error = Object.assign(new PleatError(code, message, detail), { link });
        // Either choice would only meet the same hook again.
        throw code === 'hook-stopped' ? error : error.offering('compact', 'skip');
      }
    }
  }

  /** The server refused the request for its size, whatever the meter said. */
  noteOverflow(effective: EffectiveRequest, error: PleatError): void {
    const { store, models } = this.#services;
    const { total, bytes } = readMeter(this.#services, effective);
    this.#overflow = error;
    this.#refusedWindow = Math.max(MIN_LEARNED_TOKENS, total);
    if (error instanceof ProviderError && error.status === 413) {
      if (bytes > MIN_LEARNED_BYTES) store.meta.set(maxBytesKey(effective.access.identity), bytes);
    } else if (total > MIN_LEARNED_TOKENS) {
      models.noteOverflow(effective.access, effective.options.model, total);
    }
  }

  noteAccepted(): void {
    this.#compactions = 0;
  }

  /** Called as a reply ends, while the prompt cache still holds the prefix. */
  prepareAhead(asked: EffectiveRequest): void {
    const { store } = this.#services;
    const { conversation, compaction, access } = asked;
    if (compaction.auto === false || compaction.ahead === false || this.#jobs.running(conversation)) return;
    const meter = readMeter(this.#services, asked);
    const effective = { ...asked, window: meter.window };
    if (meter.total <= meter.window * AHEAD_SHARE || findPrepared(this.#services, effective)) return;
    if (
      this.#isHeldBack(effective, meter) ||
      store.attempts.hasWorkedAhead(conversation, access.identity, meter.checkpointId)
    )
      return;
    const anchor = planAutoAnchor(store, effective, tailTokens(meter.window) / meter.scale);
    if (!anchor) return;
    const order: Order = {
      effective,
      anchor,
      trigger: 'ahead',
      reason: 'context_limit',
      phase: 'standalone_turn',
      budget: this.#turn.budget,
    };
    const route = chooseRoute(this.#services, order);
    if (needsModel(route.strategy) && !isLarge(estimateWork(this.#services, order, route, meter.scale)))
      this.#jobs.start(order);
  }

  #cause(
    { conversation, access, options: { model } }: EffectiveRequest,
    meter: Reading,
    phase: TurnPhase,
  ): Cause | undefined {
    const { store, models, settings } = this.#services;
    const isFull = !!this.#overflow || meter.total >= meter.limit;
    const last = store.usage.lastMeasurement(conversation);
    // A checkpoint made since the last reply has already answered a change of model.
    const hasChangedModel =
      last?.identity === access.identity && last.model !== model.id && last.checkpoint === meter.checkpointId;
    if (phase === 'pre_turn' && hasChangedModel) {
      const previous = models.get(access, last.model);
      const because = (reason: Reason): Cause => ({ reason, previousModel: previous.id });
      if (previous.compHash && model.compHash && previous.compHash !== model.compHash)
        return because('comp_hash_changed');
      const previousWindow = models.workingWindow(access, previous, settings.current.contextWindow);
      if (isFull && previousWindow > meter.window) return because('model_downshift');
    }
    return isFull ? { reason: 'context_limit' } : undefined;
  }

  /** After a cancel, a failure, an undo or a compaction that freed too little, Pleat waits until there is no room left. */
  #isHeldBack({ conversation, access: { identity } }: EffectiveRequest, meter: Reading): boolean {
    const { attempts, checkpoints } = this.#services.store;
    return (
      attempts.wasGivenUp(conversation, identity, meter.checkpointId) ||
      checkpoints.wasUndone(conversation, meter.checkpointId) ||
      freedTooLittle(this.#services.store, conversation, meter)
    );
  }

  async #usePrepared(effective: EffectiveRequest): Promise<boolean> {
    const prepared = findPrepared(this.#services, effective);
    const isBeingReplaced = this.#jobs.running(effective.conversation)?.job.trigger === 'manual';
    if (!prepared || prepared.strategy === 'fresh' || isBeingReplaced) return false;
    const applying = this.#jobs.applyPrepared(effective, 'auto');
    if (applying.job.status === 'running') await this.#wait(applying, true);
    this.#overflow = undefined;
    return true;
  }

  #startJob(
    effective: EffectiveRequest,
    meter: Reading,
    cause: Cause,
    phase: TurnPhase,
    fits: boolean,
  ): RunningJob | undefined {
    const { store } = this.#services;
    const { conversation } = effective;
    const { budget, choice } = this.#turn;
    // No compaction can make room for a message that fills the window by itself.
    const head = store.branches.head(conversation);
    const alone =
      phase === 'pre_turn' && head ? head.totalTokens - store.branches.totalAt(conversation, head.depth - 1) : 0;
    if (this.#compactions >= MAX_COMPACTIONS_IN_A_ROW || alone > meter.window) return undefined;

    const isSkip = choice === 'skip' && this.#compactions === 0 && phase === 'pre_turn';
    const tail = isSkip ? effective.window * SKIP_TAIL_SHARE : tailTokens(effective.window);
    const keepsTail = phase === 'pre_turn' && this.#compactions === 0;
    const anchor = planAutoAnchor(store, effective, keepsTail ? tail / meter.scale : 0);
    if (!anchor) return undefined;
    const order: Order = {
      ...cause,
      effective,
      anchor,
      trigger: 'auto',
      phase,
      budget,
      strategy: isSkip ? 'skip' : undefined,
    };

    const route = chooseRoute(this.#services, order);
    const estimate = estimateWork(this.#services, order, route, meter.scale);
    const wasUndone = store.checkpoints.wasUndone(conversation, meter.checkpointId);
    if (!choice && (wasUndone || (needsModel(route.strategy) && isLarge(estimate)))) {
      if (fits) return undefined;
      const situation = wasUndone
        ? 'Without the compaction that you undid, the conversation does not fit the window.'
        : "This conversation is much larger than the model's window.";
      throw new PleatError('needs-compaction', `${situation} ${describeEstimate(estimate)}`).offering(
        'compact',
        'skip',
      );
    }
    if (choice === 'compact' && this.#compactions === 0) budget.grant(estimate.requests);
    this.#compactions++;
    return this.#jobs.start(order);
  }

  async #wait(job: RunningJob, isOwn: boolean): Promise<Job> {
    const { signal, waitFor } = this.#turn;
    waitFor('Compacting earlier messages…');
    try {
      const ended = await unlessAborted(job.ended, signal);
      if (ended.status === 'done' && ended.stopReason)
        throw new PleatError('hook-stopped', `A hook stopped this turn after the compaction: ${ended.stopReason}`);
      return ended;
    } catch (error) {
      if (isOwn && job.job.status === 'running') this.#jobs.cancel(job.job.conversation);
      throw error;
    } finally {
      waitFor(null);
    }
  }
}
