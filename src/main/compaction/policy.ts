import type { Job, TurnPhase } from '../../shared/compaction.ts';
import { type Choice, PleatError } from '../../shared/errors.ts';
import { ProviderError } from '../provider/errors.ts';
import type { Budget } from '../provider/retries.ts';
import { unlessAborted } from '../runtime/abort.ts';
import type { Services } from '../services.ts';
import { findPrepared } from './commit.ts';
import type { EffectiveRequest } from './effective-request.ts';
import { estimateWork, isLarge } from './estimate.ts';
import type { Jobs } from './jobs.ts';
import { type Reading, USABLE_SHARE, arePinsCrowding, maxBytesKey, readMeter } from './meter.ts';
import { describeEstimate, describePins, whatFills } from './notices.ts';
import type { Order } from './order.ts';
import { planAutoAnchor, tailTokens } from './plan.ts';
import { chooseRoute, needsModel } from './route.ts';
import type { RunningJob } from './slot.ts';
import { type Cause, findCause, isHeldBack } from './triggers.ts';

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
  /** The request as it would be sent now. The user can change its account or model while the turn waits. */
  resolve(this: void): EffectiveRequest;
  waitFor(this: void, words: string | null): void;
}

/** A request that calls for a compaction. */
interface Need {
  effective: EffectiveRequest;
  meter: Reading;
  cause: Cause;
  phase: TurnPhase;
  /** It could still leave as it is. */
  fits: boolean;
}

/** Decides, for one turn, when to compact, and when the turn must wait for it. */
export class Policy {
  readonly #services: Services;
  readonly #jobs: Jobs;
  readonly #turn: TurnControls;
  /** It answers one question, so it lapses once a request has been accepted. */
  #choice: Choice | undefined;
  /** The size of the work that the user agreed to, once it has begun. */
  #agreedRequests: number | undefined;
  /** The account and model that the three fields below speak of. */
  #recipient = '';
  #compactions = 0;
  /** The server's refusal of the context as it now stands. */
  #overflow: PleatError | undefined;
  /** A window that the server has refused, and that this turn keeps under. */
  #refusedWindow = Infinity;

  constructor(services: Services, jobs: Jobs, turn: TurnControls) {
    this.#services = services;
    this.#jobs = jobs;
    this.#turn = turn;
    this.#choice = turn.choice;
  }

  /** Returns the request once it may leave. Throws when it cannot, or when the user must choose. */
  async makeRoom(): Promise<EffectiveRequest> {
    for (;;) {
      this.#turn.signal.throwIfAborted();
      const asked = this.#turn.resolve();
      const need = this.#findNeed(asked);
      const step = need && this.#nextStep(need);
      if (!step) return asked;
      await step;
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
    this.#choice = undefined;
  }

  #findNeed(asked: EffectiveRequest): Need | undefined {
    const recipient = `${asked.access.identity} ${asked.options.model.id}`;
    if (recipient !== this.#recipient) {
      this.#recipient = recipient;
      this.#compactions = 0;
      this.#overflow = undefined;
      this.#refusedWindow = Infinity;
    }
    const meter = readMeter(this.#services, asked);
    const effective = { ...asked, window: Math.min(meter.window, this.#refusedWindow) };
    const phase = this.#services.store.branches.head(asked.conversation)?.kind === 'user' ? 'pre_turn' : 'mid_turn';
    const wasRefused = !!this.#overflow;
    const cause = findCause(this.#services, effective, meter, { phase, wasRefused });
    return cause && { effective, meter, cause, phase, fits: !wasRefused && meter.total <= meter.window * USABLE_SHARE };
  }

  /** What the turn must wait for before it looks again. Nothing, when the request should leave as it is. */
  #nextStep(need: Need): Promise<void> | undefined {
    const { effective, meter, fits } = need;
    if (effective.compaction.auto === false && !this.#choice) {
      if (!this.#overflow && meter.estimate <= Math.max(effective.window, effective.options.model.window))
        return undefined;
      this.#requireRoomBesidePins(need);
      const message = "The conversation does not fit the model's window, and automatic compaction is off.";
      throw new PleatError('overflow', message, this.#overflow?.detail).offering('compact', 'skip');
    }

    const running = this.#jobs.running(effective.conversation);
    const useful = this.#jobs.isWorkingInVain(effective) ? undefined : running;
    const prepared = useful ? undefined : findPrepared(this.#services, effective);
    if (prepared && prepared.strategy !== 'fresh')
      return this.#follow(this.#jobs.applyPrepared(effective, 'auto'), need, true);
    if (fits && (running || this.#compactions > 0 || isHeldBack(this.#services, effective, meter))) return undefined;
    if (useful) return this.#follow(useful, need, false);

    if (!fits) this.#requireRoomBesidePins(need);
    const order = this.#plan(need);
    if (order && this.#mayStart(order, need)) {
      this.#compactions++;
      return this.#follow(this.#jobs.start(order), need, true);
    }
    if (!this.#overflow && meter.estimate <= meter.window) return undefined;
    const couldCompact = this.#choice === 'skip' && need.phase === 'mid_turn';
    const message = couldCompact
      ? 'The turn under way does not fit the window, even without the earlier messages.'
      : `Compacting cannot make enough room. ${whatFills(meter)}`;
    const error = new PleatError('no-room', message, this.#overflow?.detail);
    throw couldCompact ? error.offering('compact') : error;
  }

  /** No compaction shrinks a pin, so when the pins are what leaves no room, the user chooses before one is paid for. */
  #requireRoomBesidePins({ effective: { conversation }, meter, phase }: Need): void {
    if (this.#choice && this.#compactions === 0) return;
    const { branches, pins } = this.#services.store;
    const head = branches.head(conversation);
    const isWaiting = head && phase === 'pre_turn' && !pins.byEntry(conversation).has(head.id);
    const waiting = isWaiting ? (head.totalTokens - branches.totalAt(conversation, head.depth - 1)) * meter.scale : 0;
    const room = meter.window * USABLE_SHARE - meter.instructions - waiting;
    if (room <= 0 || (meter.pins <= room && !arePinsCrowding(meter))) return;
    const message = `${describePins(meter)} Too little is left for this turn. Unpin some, or choose a larger window.`;
    const error = new PleatError('pins-too-large', message);
    const mightFit = meter.pins < room && this.#compactions === 0;
    throw mightFit ? error.offering('without-pins', 'compact') : error.offering('without-pins');
  }

  #plan({ effective, meter, cause, phase }: Need): Order | undefined {
    const { store } = this.#services;
    const { branches } = store;
    const { conversation, window } = effective;
    const isSkip = this.#choice === 'skip';
    const head = branches.head(conversation);
    // A message that waits for its reply stays as it is, and so does a turn under way that would only be skipped.
    const keepsTurn = phase === 'pre_turn' || isSkip;
    const last = keepsTurn ? branches.endOfTurnBefore(head) : head;
    const kept = (head?.totalTokens ?? 0) - (last?.totalTokens ?? 0);
    if (!last || kept > meter.window || this.#compactions >= MAX_COMPACTIONS_IN_A_ROW) return undefined;

    const tail = isSkip ? window * SKIP_TAIL_SHARE : tailTokens(window);
    const anchor = planAutoAnchor(
      store,
      effective,
      keepsTurn && this.#compactions === 0 ? tail / meter.scale : 0,
      last,
    );
    const strategy = isSkip ? 'skip' : undefined;
    return anchor && { ...cause, effective, anchor, phase, strategy, trigger: 'auto', budget: this.#turn.budget };
  }

  /** Large work, and work that the user has undone, needs the user's word. Throws to ask for it. */
  #mayStart(order: Order, { effective, meter, fits }: Need): boolean {
    if (this.#choice === 'skip') return true;
    const route = chooseRoute(this.#services, order);
    const estimate = estimateWork(this.#services, order, route, meter.scale);
    if (this.#choice === 'compact') {
      if (this.#agreedRequests === undefined) this.#turn.budget.grant((this.#agreedRequests = estimate.requests));
      if (estimate.requests <= this.#agreedRequests) return true;
    }
    const wasUndone =
      !this.#choice && this.#services.store.checkpoints.wasUndone(effective.conversation, meter.checkpointId);
    if (!wasUndone && !(needsModel(route.strategy) && isLarge(estimate))) return true;
    if (fits) return false;
    const situation = wasUndone
      ? 'Without the compaction that you undid, the conversation does not fit the window.'
      : "This conversation is much larger than the model's window.";
    const question = new PleatError('needs-compaction', `${situation} ${describeEstimate(estimate)}`);
    const canRedo =
      wasUndone && this.#services.store.checkpoints.redoable(effective.conversation, effective.access.identity);
    throw canRedo ? question.offering('redo', 'compact', 'skip') : question.offering('compact', 'skip');
  }

  /** Waits for a job, and throws when its end is also the turn's. */
  async #follow(job: RunningJob, { effective, fits }: Need, isOwn: boolean): Promise<void> {
    const ended = job.job.status === 'running' ? await this.#wait(job, isOwn) : job.job;
    if (ended.status === 'done') {
      this.#overflow = undefined;
      if (ended.stopReason)
        throw new PleatError('hook-stopped', `A hook stopped this turn after the compaction: ${ended.stopReason}`);
    } else if (ended.status === 'failed' && ended.problem.code === 'rebuilding') {
      this.#compactions = 0;
    } else if (!fits && ended.status === 'cancelled' && !this.#jobs.running(effective.conversation)) {
      const message = 'The compaction was cancelled, and the conversation does not fit the window without it.';
      throw new PleatError('needs-compaction', message).offering('compact', 'skip');
    } else if (!fits && ended.status === 'failed' && isOwn) {
      const { code, message, detail, link } = ended.problem;
      const error = Object.assign(new PleatError(code, message, detail), { link });
      // Either choice would only meet the same hook again.
      throw code === 'hook-stopped' ? error : error.offering('compact', 'skip');
    }
  }

  async #wait(job: RunningJob, isOwn: boolean): Promise<Job> {
    const { signal, waitFor } = this.#turn;
    waitFor('Compacting earlier messages…');
    try {
      return await unlessAborted(job.ended, signal);
    } catch (error) {
      if (isOwn && job.job.status === 'running') this.#jobs.cancel(job.job.conversation);
      throw error;
    } finally {
      waitFor(null);
    }
  }
}
