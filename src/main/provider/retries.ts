import { PleatError, hasCode } from '../../shared/errors.ts';
import { type Clock, sleep } from '../runtime/clock.ts';
import { ProviderError } from './errors.ts';

const MAX_RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
/** A longer wait is the user's to choose. */
const MAX_WAIT_MS = 60_000;
const REQUESTS_PER_ACTION = 20;

/** The requests left to one user action, shared by its retries, pieces and tool rounds. */
export class Budget {
  #size = REQUESTS_PER_ACTION;
  #spent = 0;

  /** Adds requests that the user has been told of and has agreed to. */
  grant(requests: number): void {
    this.#size += requests;
  }

  spend(): void {
    if (this.#spent++ < this.#size) return;
    throw new PleatError(
      'request-budget',
      `Pleat has made ${this.#size} requests for this, and waits for your word to go on.`,
    ).offering('continue');
  }
}

export interface RetryOptions {
  clock: Clock;
  signal: AbortSignal;
  budget: Budget;
  /** False once another try would repeat something that the user has seen. */
  canRetry?: () => boolean;
  onRetry?: (error: PleatError) => void;
}

export async function withRetries<T>(attempt: () => Promise<T>, options: RetryOptions): Promise<T> {
  for (let retries = 0; ; retries++) {
    options.signal.throwIfAborted();
    options.budget.spend();
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'network', 'cut-stream', 'rate-limit', 'overloaded', 'server')) throw error;
      const wait = (error instanceof ProviderError ? error.retryAfterMs : undefined) ?? FIRST_BACKOFF_MS * 2 ** retries;
      if (retries === MAX_RETRIES || wait > MAX_WAIT_MS || options.canRetry?.() === false) throw error;
      options.onRetry?.(error);
      await sleep(options.clock, wait, options.signal);
    }
  }
}
