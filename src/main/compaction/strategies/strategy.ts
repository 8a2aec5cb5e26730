import type { Item } from '../../history/items.ts';
import type { Purpose } from '../../provider/request.ts';

export interface StrategyInput {
  input: readonly Item[];
  /** What the user asked a summary to keep. */
  focus: string | undefined;
  /** Sends the normal request for this purpose, with retries, and returns its output. */
  send(this: void, purpose: Purpose, input: readonly Item[]): Promise<Item[]>;
  /** The newest real user messages of the input, within this many tokens and a quarter of the window. */
  retain(this: void, budgetTokens: number): Item[];
}

/** Turns a prefix into its replacement, or throws. It writes nothing. */
export type Strategy = (input: StrategyInput) => Promise<Item[]>;
