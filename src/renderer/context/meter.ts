import { useEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Meter } from '../../shared/conversations.ts';
import { optionsOf, useCurrent } from '../conversations/current.ts';
import { OUTDATING } from '../conversations/latest.ts';
import { engine, keepLoaded } from '../engine.ts';

/** The open conversation's meter. The last one stays until the next is in, so the bar never blinks. */
export function useMeter(): Meter | null {
  const [meter, setMeter] = useState<Meter | null>(null);
  const request = useCurrent(
    useShallow((current) => {
      const { account, model, instructions, project } = optionsOf(current);
      const isLoading = current.id !== null && !current.conversation;
      return { conversation: current.id, isLoading, account, model, instructions, project };
    }),
  );

  useEffect(() => {
    const { conversation, isLoading, ...options } = request;
    // Counting can be slow, so it waits its turn behind the transcript.
    if (isLoading) return undefined;
    // Whatever stops the count also stops the next turn, which says why.
    return keepLoaded(
      () => engine.conversations.meter(conversation === null ? { conversation, options } : { conversation }),
      (event) => (event.type === 'history' ? event.conversation === conversation : OUTDATING.has(event.type)),
      setMeter,
    );
  }, [request]);

  return meter;
}

export function usedTokens({ instructions, pins, checkpoint, turns }: Meter): number {
  return instructions + pins + checkpoint + turns;
}
