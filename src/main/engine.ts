import type { Router } from '@orpc/server';
import type { contract } from '../shared/contract.ts';
import type { Clock } from './clock.ts';

export interface EngineOptions {
  dataFolder: string;
  version: string;
  fetch: typeof fetch;
  /** The process's variables: the environment account, endpoint overrides, PLEAT_DEMO. */
  environment: Record<string, string | undefined>;
  clock?: Clock;
}

export interface Engine {
  router: Router<typeof contract, object>;
  /** Stops turns and jobs, keeps what they had, and lets go of the data folder. */
  close(): Promise<void>;
}

/** Takes the data folder's lock, or throws a PleatError that says why it cannot. */
export declare function startEngine(options: EngineOptions): Engine;
