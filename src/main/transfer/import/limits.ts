import { PleatError } from '../../../shared/errors.ts';

export const MB = 1024 * 1024;

/** An archive's limits count the archives inside it too. */
export const LIMITS = {
  archiveEntries: 200_000,
  archiveBytes: 50 * 1024 * MB,
  /** Exports inflate about tenfold. Anything may inflate to `freeBytes`. */
  ratio: 200,
  freeBytes: 100 * MB,
  nesting: 3,
  conversationBytes: 256 * MB,
  rolloutBytes: 1024 * MB,
  attachmentBytes: 20 * MB,
};

/** The reason goes after the name of the file or conversation that it is about. */
export function refusal(reason: string): PleatError {
  return new PleatError('invalid-input', reason);
}

export function checkInflation(packed: number, inflated: number): void {
  if (inflated > LIMITS.archiveBytes)
    throw refusal(`It unpacks to over ${LIMITS.archiveBytes / 1024 / MB} GB, the limit.`);
  if (inflated > LIMITS.freeBytes && inflated > packed * LIMITS.ratio) {
    throw refusal(`It unpacks to over ${LIMITS.ratio} times its size, the limit.`);
  }
}
