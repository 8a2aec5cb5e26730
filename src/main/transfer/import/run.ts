import { mkdir, realpath, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ImportProgress, ImportReport } from '../../../shared/transfer.ts';
import { importFolder, tryImportLock } from '../../store/importing.ts';
import { openStore } from '../../store/store.ts';
import type { TaskOptions } from '../../workers/run.ts';
import { ExportFiles } from './files.ts';
import { refusal } from './limits.ts';
import { readCandidate } from './read.ts';
import { Reporter } from './reporter.ts';
import { Survey } from './survey.ts';
import { Writer } from './writer.ts';

const LOCK_RETRY_MS = 100;
const MOST_CAUSES = 10;

export interface ImportRequest {
  dataFolder: string;
  paths: string[];
}

/** It blocks for milliseconds at a time, so it belongs in a worker. It fails if it can read no conversation at all. */
export async function runImport(request: ImportRequest, options: TaskOptions<ImportProgress>): Promise<ImportReport> {
  const { signal } = options;
  const reporter = new Reporter(options);
  let unlock: (() => void) | null = null;
  try {
    reporter.advance('', 0);
    while (!(unlock = tryImportLock(request.dataFolder))) {
      reporter.advance('Waiting for another import', 0);
      await setTimeout(LOCK_RETRY_MS, undefined, { signal });
    }
    await surveyAndWrite(request, reporter, signal);
  } catch (error) {
    if (signal.aborted) return reporter.report(true);
    throw error;
  } finally {
    unlock?.();
  }
  const report = reporter.report(false);
  if (report.newest !== null) return report;
  const causes = report.skipped.slice(0, MOST_CAUSES).map(({ name, reason }) => `${name}: ${reason}`);
  if (report.skipped.length > MOST_CAUSES) causes.push(`${report.skipped.length - MOST_CAUSES} more were skipped.`);
  const names = request.paths.map((path) => basename(path)).join(', ');
  throw refusal(
    `Nothing was imported. ${causes.join('\n') || `No conversation of ChatGPT, Claude, Codex or Pleat was found in ${names}.`}`,
  );
}

async function surveyAndWrite(
  { dataFolder, paths }: ImportRequest,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  const scratch = join(importFolder(dataFolder), 'scratch');
  const survey = new Survey(await realpath(dataFolder), scratch, reporter, signal);
  try {
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    for (const path of new Set(paths)) await survey.add(path);
    if (survey.candidates.length > 0) await write(dataFolder, survey, reporter, signal);
  } finally {
    survey.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function write(dataFolder: string, survey: Survey, reporter: Reporter, signal: AbortSignal): Promise<void> {
  reporter.totalBytes = survey.candidates.reduce((sum, { size }) => sum + size, 0);
  const store = openStore(dataFolder, 'command');
  try {
    const writer = new Writer(store, reporter, signal);
    const files = new ExportFiles(survey.files, writer, reporter);
    try {
      for (const candidate of survey.candidates) {
        const reading = { files: files.for(candidate), writer, reporter, signal };
        await reporter.attempt(candidate.name, () => readCandidate(candidate, reading));
      }
      await writer.flush();
    } finally {
      await writer.close();
    }
  } finally {
    store.close();
  }
}
