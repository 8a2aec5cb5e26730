import { type DOMAttributes, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { DepthRange } from '../../shared/inspector.ts';
import { engine, keepLoaded } from '../engine.ts';
import { runningJob, useJobs } from './jobs.ts';

/** What the Compact button under the pointer or the focus would fold. */
const usePreview = create<(DepthRange & { conversation: string }) | null>(() => null);

const covers = (range: DepthRange | null | undefined, depth: number): boolean =>
  !!range && depth >= range.firstDepth && depth <= range.lastDepth;

/** Whether a job is folding the entry at this depth, or the button in question would. */
export function useFolding(conversation: string, depth: number): 'running' | 'preview' | undefined {
  const isPreviewed = usePreview((range) => range?.conversation === conversation && covers(range, depth));
  const isRunning = useJobs((jobs) => {
    const job = runningJob(jobs, conversation);
    return job?.trigger !== 'ahead' && covers(job?.range, depth);
  });
  return isRunning ? 'running' : isPreviewed ? 'preview' : undefined;
}

/** Props for a button that compacts, so that it first shows what it would fold. */
export function useRangePreview(conversation: string | null, upTo?: number): DOMAttributes<HTMLElement> {
  const [isAimed, setAimed] = useState(false);
  useEffect(() => {
    if (!isAimed || conversation === null) return undefined;
    const stop = keepLoaded(
      () => engine.compaction.plan({ conversation, upTo }),
      ({ type }) => type === 'history' || type === 'reset',
      (range) => usePreview.setState(range && { ...range, conversation }, true),
    );
    return () => {
      stop();
      usePreview.setState(null, true);
    };
  }, [isAimed, conversation, upTo]);
  const [aim, leave] = [(): void => setAimed(true), (): void => setAimed(false)];
  // A click can disable or remove the button, which then hears of no leaving.
  return { onPointerEnter: aim, onFocus: aim, onPointerLeave: leave, onBlur: leave, onClickCapture: leave };
}
