import type { Job, Trigger } from '../../shared/compaction.ts';
import { type Choice, PleatError, hasCode, toProblem } from '../../shared/errors.ts';
import { Budget } from '../provider/retries.ts';
import { every } from '../runtime/clock.ts';
import type { Services } from '../services.ts';
import { commit } from './commit.ts';
import type { EffectiveRequest } from './effective-request.ts';
import { runJob } from './job.ts';
import type { Order } from './order.ts';
import { planManualAnchor } from './plan.ts';
import { chooseRoute } from './route.ts';
import { type RunningJob, Slot } from './slot.ts';

const HEARTBEAT_MS = 1000;

export type ManualOptions = Pick<Order, 'strategy' | 'focus'> & { upTo?: number };

/** The compactions under way, one to a conversation, and the last outcome of each. */
export class Jobs {
  readonly #services: Services;
  readonly #slots = new Map<string, Slot>();
  readonly #unfinished = new Set<Promise<Job>>();

  constructor(services: Services) {
    this.#services = services;
  }

  list(): Job[] {
    return [...this.#slots.values()].map((slot) => slot.job);
  }

  running(conversation: string): RunningJob | undefined {
    const slot = this.#slots.get(conversation);
    return slot?.job.status === 'running' ? slot : undefined;
  }

  hasFailed(conversation: string): boolean {
    return this.#slots.get(conversation)?.job.status === 'failed';
  }

  /** Whether the job under way is working ahead for another account or branch than this request's. */
  isWorkingInVain({ conversation, access }: EffectiveRequest): boolean {
    const order = this.#slots.get(conversation)?.order;
    if (order?.trigger !== 'ahead') return false;
    return (
      order.effective.access.identity !== access.identity ||
      !this.#services.store.branches.find(conversation, order.anchor.id)
    );
  }

  startManual(effective: EffectiveRequest, { upTo, strategy, focus }: ManualOptions): Job {
    const running = this.running(effective.conversation)?.job;
    if (running && running.trigger !== 'ahead')
      throw new PleatError('busy', 'This conversation is already being compacted.');
    const isFresh = !focus && (strategy ?? effective.compaction.strategy) === 'fresh';
    const anchor = planManualAnchor(this.#services.store, effective, { upTo, isFresh });
    const cause = { trigger: 'manual', reason: 'user_requested', phase: 'standalone_turn' } as const;
    return this.start({ ...cause, strategy, focus, effective, anchor, budget: new Budget() }).job;
  }

  /** A job that is only working ahead gives way to any other. */
  start(order: Order): RunningJob {
    const { conversation } = order.effective;
    const { strategy } = chooseRoute(this.#services, order);
    if (this.running(conversation)?.job.trigger === 'ahead')
      this.cancel(conversation, new PleatError('interrupted', 'Replaced'));
    const slot = this.#open(order, { conversation, trigger: order.trigger, strategy });
    slot.publish();
    const work = runJob(this.#services, order, slot.progress).then(
      (checkpoint) => slot.succeed(order.effective, checkpoint),
      (error: unknown) => {
        if (slot.controller.signal.aborted) return;
        slot.publish({ status: 'failed', problem: toProblem(error) });
        if (hasCode(error, 'rebuilding')) this.dismiss(conversation);
      },
    );
    return this.#follow(slot, work);
  }

  /** Applies the prepared result in a guarded commit of its own, with no request. */
  applyPrepared(effective: EffectiveRequest, trigger: Trigger): RunningJob {
    const { conversation } = effective;
    const checkpoint = commit(this.#services, effective);
    if (this.running(conversation)) this.cancel(conversation, new PleatError('interrupted', 'Overtaken'));
    const slot = this.#open(null, { conversation, trigger, strategy: checkpoint.strategy });
    return this.#follow(slot, slot.succeed(effective, checkpoint));
  }

  /** Answers a failed job's offer. */
  choose(effective: EffectiveRequest, choice: Choice): void {
    const { job, order } = this.#slots.get(effective.conversation) ?? {};
    if (job?.status !== 'failed' || !order || !job.problem.choices?.includes(choice)) {
      throw new PleatError('not-found', 'That is no longer on offer. Compact again.');
    }
    if (choice === 'apply-anyway') return void this.applyPrepared(effective, 'manual');
    const model = choice === 'conversation-model' ? undefined : order.effective.compaction.model;
    this.startManual(
      { ...effective, compaction: { ...effective.compaction, model } },
      { upTo: order.anchor.id, focus: order.focus, strategy: choice === 'summary' ? 'summary' : order.strategy },
    );
  }

  retry(effective: EffectiveRequest): void {
    const { job, order } = this.#slots.get(effective.conversation) ?? {};
    if (job?.status !== 'failed' || !order)
      throw new PleatError('not-found', 'There is no failed compaction to try again.');
    this.startManual(effective, { upTo: order.anchor.id, focus: order.focus, strategy: order.strategy });
  }

  /** Lets the user change which checkpoint is in use. That would waste a job under way, so only one ahead gives way. */
  overrule(conversation: string, change: () => void): void {
    const running = this.running(conversation)?.job;
    if (running && running.trigger !== 'ahead')
      throw new PleatError('busy', 'This conversation is being compacted. Wait for that, or cancel it.');
    change();
    this.cancel(conversation, new PleatError('interrupted', 'Overruled'));
    this.dismiss(conversation);
  }

  /** With a reason, it is Pleat that ends the job, and not the user. */
  cancel(conversation: string, reason?: PleatError): void {
    const slot = this.#slots.get(conversation);
    if (slot?.job.status !== 'running') return;
    slot.cancel(reason);
  }

  dismiss(conversation: string): void {
    const job = this.#slots.get(conversation)?.job;
    if (!job || job.status === 'running') return;
    this.#slots.delete(conversation);
    this.#services.events.publish({ type: 'job-dismissed', job: job.id });
  }

  async close(): Promise<void> {
    for (const conversation of this.#slots.keys()) this.cancel(conversation, new PleatError('interrupted', 'Quit'));
    await Promise.all(this.#unfinished);
  }

  #follow(slot: Slot, work: Promise<void>): RunningJob {
    const stopHeartbeat = every(this.#services.clock, HEARTBEAT_MS, () => slot.progress.report({}));
    slot.ended = work.then(() => {
      stopHeartbeat();
      this.#unfinished.delete(slot.ended);
      return slot.job;
    });
    this.#unfinished.add(slot.ended);
    return slot;
  }

  #open(order: Order | null, details: ConstructorParameters<typeof Slot>[2]): Slot {
    this.dismiss(details.conversation);
    const slot = new Slot(this.#services, order, details);
    this.#slots.set(details.conversation, slot);
    return slot;
  }
}
