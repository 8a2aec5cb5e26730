import { ORPCError, type Router, ValidationError, implement } from '@orpc/server';
import { contract } from '../../shared/contract/index.ts';
import { PleatError, type Problem, toProblem } from '../../shared/errors.ts';
import type { Chat } from '../chat/chat.ts';
import type { Deleting } from '../chat/deleting.ts';
import type { Jobs } from '../compaction/jobs.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Services } from '../services.ts';
import type { Backups } from '../transfer/backups.ts';
import type { Exports, FileDialogs } from '../transfer/exports.ts';
import type { Imports } from '../transfer/import/imports.ts';
import type { Upkeep } from '../upkeep.ts';

export type EngineRouter = Router<typeof contract, object>;

export interface Parts extends Services {
  fetch: typeof fetch;
  imports: Imports;
  chat: Chat;
  deleting: Deleting;
  jobs: Jobs;
  searcher: Searcher;
  exports: Exports;
  backups: Backups;
  dialogs: FileDialogs | undefined;
  about: { version: string; dataFolder: string; isDemo: boolean };
  upkeep: Upkeep;
}

function toWireError(error: unknown): ORPCError<string, Problem> {
  const issue =
    error instanceof ORPCError && error.cause instanceof ValidationError ? error.cause.issues[0] : undefined;
  const problem = toProblem(issue ? new PleatError('invalid-input', issue.message) : error);
  return new ORPCError('PROBLEM', { message: problem.message, data: problem });
}

/** A stream fails after its handler has returned, where the middleware cannot see it. */
export async function* withWireErrors<T>(stream: AsyncGenerator<T>): AsyncGenerator<T> {
  try {
    yield* stream;
  } catch (error) {
    throw toWireError(error);
  }
}

export const api = implement(contract).use(async ({ next }) => {
  try {
    return await next();
  } catch (error) {
    throw toWireError(error);
  }
});
