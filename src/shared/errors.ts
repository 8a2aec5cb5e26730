/** What went wrong, as far as code needs to know. The words for people are in the problem's message. */
export type ProblemCode =
  // The provider or the way to it
  | 'unauthorized'
  | 'network'
  | 'cut-stream'
  | 'rate-limit'
  | 'no-credit'
  | 'plan-limit'
  | 'overloaded'
  | 'server'
  | 'overflow'
  | 'unsupported'
  | 'encrypted-rejected'
  | 'invalid-request'
  | 'invalid-result'
  | 'incomplete'
  // Accounts
  | 'no-account'
  | 'signed-out'
  | 'sign-in-failed'
  | 'no-api-key'
  // Conversations
  | 'not-found'
  | 'busy'
  | 'nothing-to-compact'
  | 'conflict'
  | 'interrupted'
  | 'request-budget'
  // This computer
  | 'invalid-input'
  | 'settings'
  | 'locked'
  | 'storage'
  | 'internal';

/** The one error shape. It crosses processes as plain data. */
export interface Problem {
  code: ProblemCode;
  /** Says what happened and what to do about it. */
  message: string;
  /** The cause in the server's or the system's own words. */
  detail?: string;
}

export class PleatError extends Error {
  readonly code: ProblemCode;
  readonly detail: string | undefined;

  constructor(code: ProblemCode, message: string, detail?: string) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof PleatError) return { code: error.code, message: error.message, detail: error.detail };
  const detail = error instanceof Error ? error.message : String(error);
  return { code: 'internal', message: 'Something went wrong inside Pleat. Try again.', detail };
}

export function hasCode(error: unknown, ...codes: ProblemCode[]): error is PleatError {
  return error instanceof PleatError && codes.includes(error.code);
}
