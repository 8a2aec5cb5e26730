import { create } from 'zustand';
import type { Job } from '../../shared/compaction.ts';
import { engine, onEngineEvent } from '../engine.ts';
import { report } from '../ui/notices.ts';

/** The last job of each conversation that has one. */
export const useJobs = create<Job[]>(() => []);

export function runningJob(jobs: Job[], conversation: string | null): Job | undefined {
  return jobs.find((job) => job.conversation === conversation && job.status === 'running');
}

/** Work ahead of need stays in the context bar and the history, unless it has news. A rebuild is taken up by its turn. */
export function needsToast(job: Job): boolean {
  if (job.status === 'failed') return job.trigger !== 'ahead' && job.problem.code !== 'rebuilding';
  return job.trigger !== 'ahead' || job.notes.length > 0;
}

export function followJobs(): void {
  load();
  onEngineEvent((event) => {
    if (event.type === 'reset') load();
    if (event.type === 'job') put(event.job);
    if (event.type === 'job-dismissed') drop((job) => job.id === event.job);
    if (event.type === 'conversation-deleted') drop((job) => job.conversation === event.conversation);
  });
}

function load(): void {
  engine.compaction.jobs().then((jobs) => useJobs.setState(jobs, true), report);
}

function put(job: Job): void {
  useJobs.setState((jobs) => {
    const index = jobs.findIndex(({ conversation }) => conversation === job.conversation);
    return index === -1 ? [...jobs, job] : jobs.with(index, job);
  }, true);
}

function drop(isGone: (job: Job) => boolean): void {
  useJobs.setState((jobs) => jobs.filter((job) => !isGone(job)), true);
}
