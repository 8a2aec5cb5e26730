import type { Problem } from './errors.ts';

export const HOOK_EVENTS = ['PreCompact', 'PostCompact'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export const HOOK_TRIGGERS = ['manual', 'auto'] as const;
export type HookTrigger = (typeof HOOK_TRIGGERS)[number];

/** A command of the user's that runs before or after a compaction. */
export interface Hook {
  event: HookEvent;
  command: string;
  /** Those that its matcher accepts. */
  triggers: HookTrigger[];
  timeoutSeconds: number;
}

export interface HooksState {
  path: string;
  hooks: (Hook & { isTrusted: boolean })[];
  /** While the file is malformed, it has no hooks. */
  problem: Problem | null;
}
