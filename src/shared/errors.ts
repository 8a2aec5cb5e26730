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
  | 'no-tools'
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
  | 'needs-compaction'
  | 'no-room'
  | 'pins-too-large'
  | 'rebuilding'
  | 'hook-stopped'
  // This computer
  | 'invalid-input'
  | 'settings'
  | 'locked'
  | 'storage'
  | 'damaged'
  | 'internal';

/** The ways on that a problem can offer, with their buttons' words. */
export const CHOICES = {
  // After a job fails
  'apply-anyway': 'Apply anyway',
  summary: 'Write a summary instead',
  'conversation-model': 'Use the conversation’s model',
  // After a job or a turn has used its requests
  continue: 'Keep going',
  // After a turn fails
  compact: 'Compact and continue',
  skip: 'Continue now',
  redo: 'Redo the compaction',
  'without-pins': 'Answer without the pins',
  'use-key': 'Continue on the API key',
  'use-chatgpt': 'Compact with ChatGPT',
} as const;
export type Choice = keyof typeof CHOICES;

/** The one error shape. It crosses processes as plain data. */
export interface Problem {
  code: ProblemCode;
  /** Says what happened and what to do about it. */
  message: string;
  /** The cause in the server's or the system's own words. */
  detail?: string;
  /** The likeliest first. */
  choices?: Choice[];
  /** A web page where the user can do something about it. */
  link?: { label: string; url: string };
}

export class PleatError extends Error {
  readonly code: ProblemCode;
  readonly detail: string | undefined;
  choices: Choice[] | undefined;
  link: Problem['link'];

  constructor(code: ProblemCode, message: string, detail?: string) {
    super(message);
    this.code = code;
    this.detail = detail;
  }

  offering(...choices: Choice[]): this {
    if (choices.length > 0) this.choices = choices;
    return this;
  }
}

const STORAGE_FAULTS: [RegExp, ProblemCode, string][] = [
  [/^SQLITE_(CORRUPT|NOTADB)/, 'damaged', 'The database is damaged.'],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'storage', 'Pleat could not save, because the disk is full. Make some room.'],
  [
    /^(SQLITE_READONLY|EROFS)/,
    'storage',
    'Pleat could not save, because its data folder or a file in it is read-only.',
  ],
  [/^SQLITE_BUSY/, 'storage', 'Pleat could not save, because another program is holding its database. Try again.'],
  [
    /^SQLITE_(IOERR|CANTOPEN|PERM)/,
    'storage',
    'Pleat could not use the disk. Check that it has room and that the data folder can be written to.',
  ],
];

/** Puts a fault of the disk or the database file into words. Any other error comes back as it is. */
export function explainStorage(error: unknown): unknown {
  if (!(error instanceof Error) || !('code' in error)) return error;
  const [, code, message = ''] = STORAGE_FAULTS.find(([pattern]) => pattern.test(String(error.code))) ?? [];
  return code ? new PleatError(code, message, error.message) : error;
}

export function toProblem(thrown: unknown): Problem {
  const error = explainStorage(thrown);
  if (error instanceof PleatError) {
    const { code, message, detail, choices, link } = error;
    return { code, message, detail, choices, link };
  }
  return { code: 'internal', message: 'Something went wrong inside Pleat. Try again.', detail: messageOf(error) };
}

export function hasCode(error: unknown, ...codes: ProblemCode[]): error is PleatError {
  return error instanceof PleatError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a problem that was kept, or came from another thread. */
export function fromProblem({ code, message, detail }: Problem): PleatError {
  return new PleatError(code, message, detail);
}

/** Fetch and the SDK each wrap the error that tells what happened. */
export function rootCause(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}
