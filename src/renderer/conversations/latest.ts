import { useEffect, useState } from 'react';
import type { EngineEvent } from '../../shared/events.ts';
import { onEngineEvent } from '../engine.ts';

/** The events that can change any conversation's next request. */
export const OUTDATING = new Set(['reset', 'settings', 'accounts', 'projects']);

/** Loads now, and again after whatever can change a conversation's record. A burst of events costs one more load. */
export function useLatest<T>(conversation: string, load: () => Promise<T>): T | null {
  const [value, setValue] = useState<T | null>(null);

  useEffect(() => {
    let isWanted = true;
    let isQueued = false;
    let queue = Promise.resolve();
    let lastStep = '';

    function refresh(): void {
      if (isQueued) return;
      isQueued = true;
      queue = queue
        .then(async () => {
          isQueued = false;
          const latest = await load();
          if (isWanted) setValue(latest);
        })
        .catch(console.warn);
    }

    function isNews(event: EngineEvent): boolean {
      if (event.type === 'history') return event.conversation === conversation;
      if (event.type === 'conversation') return event.conversation.id === conversation;
      if (event.type !== 'job' || event.job.conversation !== conversation) return OUTDATING.has(event.type);
      const step = JSON.stringify({ ...event.job, elapsedMs: 0 });
      const isHeartbeat = step === lastStep;
      lastStep = step;
      return !isHeartbeat;
    }

    refresh();
    const unsubscribe = onEngineEvent((event) => isNews(event) && refresh());
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [conversation, load]);

  return value;
}
