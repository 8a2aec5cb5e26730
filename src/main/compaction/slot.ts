import type { Job, JobDetails, JobState } from '../../shared/compaction.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import type { Services } from '../services.ts';
import type { EffectiveRequest } from './effective-request.ts';
import type { Order, Progress } from './order.ts';
import { rangeUpTo } from './plan.ts';

export interface RunningJob {
  readonly job: Job;
  /** Never rejects. */
  readonly ended: Promise<Job>;
}

/** One job as the windows see it. */
export class Slot implements RunningJob {
  readonly controller = new AbortController();
  readonly order: Order | null;
  readonly #services: Services;
  readonly #startedAt: number;
  #details: JobDetails;
  #state: JobState = { status: 'running', phase: 'preparing' };
  #applied: Checkpoint | undefined;
  ended: Promise<Job>;

  constructor(
    services: Services,
    order: Order | null,
    details: Pick<JobDetails, 'conversation' | 'trigger' | 'strategy'>,
  ) {
    const { title } = services.store.conversations.get(details.conversation);
    this.#services = services;
    this.#startedAt = services.clock.now();
    const range = order && rangeUpTo(services.store, order.effective, order.anchor);
    this.#details = { ...details, id: crypto.randomUUID(), title, range, piece: null, notes: [], elapsedMs: 0 };
    this.order = order;
    this.ended = Promise.resolve(this.job);
  }

  get job(): Job {
    return { ...this.#details, ...this.#state };
  }

  get progress(): Progress {
    const { signal } = this.controller;
    return {
      signal,
      report: ({ phase, ...details }) => {
        if (!signal.aborted) this.publish(phase && { status: 'running', phase }, details);
      },
      note: (text) => this.publish(undefined, { notes: [...new Set([...this.#details.notes, text])] }),
    };
  }

  publish(state = this.#state, details: Partial<JobDetails> = {}): void {
    const elapsedMs =
      this.#state.status === 'running' ? this.#services.clock.now() - this.#startedAt : this.#details.elapsedMs;
    this.#state = state;
    this.#details = { ...this.#details, ...details, elapsedMs };
    this.#services.events.publish({ type: 'job', job: this.job });
  }

  /** An applied checkpoint has its PostCompact hooks run first. Without any, the job is done on return. */
  async succeed(effective: EffectiveRequest, checkpoint: Checkpoint | null): Promise<void> {
    if (!checkpoint) {
      this.#services.events.publish({ type: 'history', conversation: this.#details.conversation });
      return this.publish({ status: 'prepared' });
    }
    this.#applied = checkpoint;
    const occasion = { effective, trigger: this.#details.trigger, anchor: checkpoint.anchor, progress: this.progress };
    const running = this.#services.hooks.run('PostCompact', occasion);
    const stopReason = running && (await running);
    if (this.#state.status !== 'running') return;
    this.#finish(checkpoint, stopReason, stopReason && `A hook said to stop after the compaction: ${stopReason}`);
  }

  /** Once the checkpoint is applied, only its hooks are left to cancel. */
  cancel(reason: unknown): void {
    this.controller.abort(reason);
    if (this.#applied) this.#finish(this.#applied, undefined, 'The PostCompact hook was cancelled.');
    else this.publish({ status: 'cancelled' });
  }

  #finish({ id, tokensBefore, tokensAfter }: Checkpoint, stopReason?: string, note?: string): void {
    const notes = this.#details.notes.concat(note ?? []);
    this.publish({ status: 'done', checkpoint: id, tokensBefore, tokensAfter, stopReason }, { notes });
  }
}
