export const EFFORTS = ['none', 'low', 'medium', 'high', 'xhigh'] as const;
export type Effort = (typeof EFFORTS)[number];

/** US dollars per million tokens. */
export interface Price {
  input: number;
  cached: number;
  output: number;
}

export interface Model {
  id: string;
  name: string;
  /** In tokens. */
  window: number;
  price: Price | null;
  /** Models with the same hash read each other's native checkpoints well. */
  compHash: string | null;
  /** Empty when the model is not known to reason. */
  efforts: readonly Effort[];
}
