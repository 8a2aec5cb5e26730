import { useState } from 'react';
import { create } from 'zustand';
import { openConversation } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { report } from '../ui/notices.ts';
import type { highlightRow } from './highlight.ts';
import { prefetchTranscript } from './pages.ts';

export interface Revealed {
  conversation: string;
  entry: number;
  depth: number;
  highlight(row: HTMLElement, scroller: HTMLElement): ReturnType<typeof highlightRow>;
}

/** The entry that the transcript is going to, or has just gone to. */
export const useRevealed = create<Revealed | null>(() => null);

/**
 * Opens the conversation at an entry, wherever it is folded or branched away, and highlights it and the query's
 * words in it. What stops it is shown to the user.
 */
export async function revealEntry(conversation: string, entry: number, query = ''): Promise<void> {
  try {
    const [{ depth }, { highlightRow }] = await Promise.all([
      engine.transcript.reveal({ conversation, entry }),
      import('./highlight.ts'),
    ]);
    prefetchTranscript(conversation, depth);
    openConversation(conversation);
    const highlight: Revealed['highlight'] = (row, scroller) => highlightRow(row, scroller, query);
    useRevealed.setState({ conversation, entry, depth, highlight }, true);
  } catch (error) {
    report(error);
  }
}

/** The same for the number by which recall and a reply's links name an entry. */
export function revealCited(conversation: string, number: number, query?: string): void {
  engine.transcript.cited({ conversation, number }).then((entry) => revealEntry(conversation, entry, query), report);
}

/** The state of a row that folds or clamps its text. Revealing the entry opens it. */
export function useIsOpen(entry: number): [boolean, (isOpen: boolean) => void] {
  const revealed = useRevealed((target) => (target?.entry === entry ? target : null));
  const [isOpen, setIsOpen] = useState(false);
  const [openedFor, setOpenedFor] = useState<Revealed | null>(null);
  if (revealed && revealed !== openedFor) {
    setOpenedFor(revealed);
    setIsOpen(true);
  }
  return [isOpen, setIsOpen];
}
