import type { Job, JobDetails, JobState } from '../../shared/compaction.ts';
import type { Checkpoint } from '../history/checkpoints.ts';
import type { Services } from '../services.ts';
import type { Order, Progress } from './order.ts';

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
  ended: Promise<Job>;

  constructor(
    services: Services,
    order: Order | null,
    details: Pick<JobDetails, 'conversation' | 'trigger' | 'strategy'>,
  ) {
    const { title } = services.store.conversations.get(details.conversation);
    this.#services = services;
    this.#startedAt = services.clock.now();
    this.#details = { ...details, id: crypto.randomUUID(), title, piece: null, notes: [], elapsedMs: 0 };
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
      note: (text) => this.publish(undefined, { notes: [...this.#details.notes, text] }),
    };
  }

  publish(state = this.#state, details: Partial<JobDetails> = {}): void {
    const elapsedMs =
      this.#state.status === 'running' ? this.#services.clock.now() - this.#startedAt : this.#details.elapsedMs;
    this.#state = state;
    this.#details = { ...this.#details, ...details, elapsedMs };
    this.#services.events.publish({ type: 'job', job: this.job });
  }

  succeed(checkpoint: Checkpoint | null): void {
    if (!checkpoint) {
      this.#services.events.publish({ type: 'history', conversation: this.#details.conversation });
      return this.publish({ status: 'prepared' });
    }
    this.publish({ status: 'done', tokensBefore: checkpoint.tokensBefore, tokensAfter: checkpoint.tokensAfter });
  }
}
