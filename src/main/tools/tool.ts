import type { Approval, Decision } from '../../shared/tools.ts';
import type { ToolSpec } from '../provider/request.ts';

export interface CallContext {
  conversation: string;
  identity: string;
  window: number;
  signal: AbortSignal;
  /** Waits for the user's word on this call. */
  ask(this: void, call: Omit<Approval, 'id'>): Promise<Decision>;
}

export interface Tool extends ToolSpec {
  /**
   * Null keeps it out of this conversation's requests; otherwise, what the initial context should say of it. So as not
   * to spoil the prompt cache, the answer changes only with the checkpoint or a setting. The default is ''.
   */
  offer?(to: { conversation: string; identity: string | null }): string | null;
  /** Returns the output for the model. What it throws is reported to the model too. */
  run(input: unknown, call: CallContext): Promise<string> | string;
}
