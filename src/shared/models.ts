export const EFFORTS = ['none', 'low', 'medium', 'high', 'xhigh'] as const;
export type Effort = (typeof EFFORTS)[number];

export const VERBOSITIES = ['low', 'medium', 'high'] as const;
export type Verbosity = (typeof VERBOSITIES)[number];

export const SERVICE_TIERS = ['flex', 'default', 'priority'] as const;
export type ServiceTier = (typeof SERVICE_TIERS)[number];

/** US dollars per million tokens. */
export interface Price {
  input: number;
  cached: number;
  output: number;
}

/** A model as one account has it. */
export interface Model {
  id: string;
  name: string;
  /** In tokens. */
  window: number;
  /** `overflow` is the size of a request that the server refused. */
  windowSource: 'user' | 'server' | 'catalogue' | 'overflow' | 'guess';
  /** Null on a plan, or when it is unknown. */
  price: Price | null;
  /** Models with the same hash read each other's native checkpoints well. */
  compHash: string | null;
  /** Not known to be OpenAI's: it gets the plainest requests, and none of OpenAI's price rules. */
  isLocal: boolean;
  /** What it accepts of each option. Without efforts, it is not known to reason. */
  efforts: readonly Effort[];
  verbosities: readonly Verbosity[];
  serviceTiers: readonly ServiceTier[];
}

/** What the next turn would take on a model. */
export interface Quote {
  model: string;
  /** Of the input, in US dollars. */
  cost: number | null;
  isCached: boolean;
  isPastPriceJump: boolean;
  compactsFirst: boolean;
}

/** Requests added up. The input includes the cached tokens. */
export interface Spend {
  requests: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In US dollars, of the requests that had a price. */
  cost: number | null;
  unpricedRequests: number;
}

/** One of a plan's allowances, as the server last reported it. */
export interface PlanLimit {
  usedPercent: number;
  windowMinutes: number | null;
  resetsAt: number | null;
}
