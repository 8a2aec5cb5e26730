import { PleatError } from '../../../shared/errors.ts';
import { IMPORT_LIMITS, MB } from '../../../shared/limits.ts';

/** The reason goes after the name of the file or conversation that it is about. */
export function refusal(reason: string): PleatError {
  return new PleatError('invalid-input', reason);
}

export function checkInflation(packed: number, inflated: number): void {
  if (inflated > IMPORT_LIMITS.archiveBytes)
    throw refusal(`It unpacks to over ${IMPORT_LIMITS.archiveBytes / 1024 / MB} GB, the limit.`);
  if (inflated > IMPORT_LIMITS.freeBytes && inflated > packed * IMPORT_LIMITS.ratio) {
    throw refusal(`It unpacks to over ${IMPORT_LIMITS.ratio} times its size, the limit.`);
  }
}
