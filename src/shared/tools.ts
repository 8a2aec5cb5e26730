import type { Problem } from './errors.ts';

export const DECISIONS = ['once', 'always', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

/** A conversation's `waitingFor` while a call waits for the user. */
export const AWAITING_APPROVAL = 'Waiting for your approval';

/** A call that waits for the user's word. */
export interface Approval {
  /** Only this wait has it, so that a late click cannot allow the next call. */
  id: string;
  server: string;
  tool: string;
  /** The arguments as they will be sent: JSON, and never cut short. */
  input: string;
}

/** `idle` has not been needed yet. `failed` never got going, and `stopped` did. */
export type ServerState = 'disabled' | 'idle' | 'starting' | 'running' | 'failed' | 'stopped';

export interface ServerSummary {
  name: string;
  /** Its command line, or its address without the query. */
  target: string;
  state: ServerState;
  /** Why it failed or stopped, and the last that it wrote to stderr. */
  problem: Problem | null;
  tools: { name: string; description: string; isAllowed: boolean }[];
}

export interface ServerList {
  path: string;
  servers: ServerSummary[];
  problem: Problem | null;
}

/** Stands between the server and the tool in the name that the model sees. */
export const NAME_SEPARATOR = '__';
