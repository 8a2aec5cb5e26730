/** What followed the subcommand's name. */
export interface Invocation {
  options: Record<string, unknown>;
  operands: string[];
}

/** The command was typed wrongly. */
export class UsageError extends Error {}
