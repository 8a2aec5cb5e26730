import type { ToolSpec } from '../provider/request.ts';

export interface Tool extends ToolSpec {
  /** Returns the output for the model. What it throws is reported to the model too. */
  run(input: unknown, call: { conversation: string; signal: AbortSignal }): Promise<string> | string;
}
