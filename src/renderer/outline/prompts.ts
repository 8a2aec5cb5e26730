import { engine } from '../engine.ts';
import { revealEntry } from '../transcript/reveal.ts';
import { useReadingDepth } from '../transcript/scrolling.ts';
import { notify } from '../ui/notices.ts';

/** A depth past the end of any branch. */
export const END = 2 ** 40;

export async function goToPrompt(conversation: string, which: 'previous' | 'next' | 'first'): Promise<void> {
  const here = Math.min(useReadingDepth.getState(), END);
  const depth = { previous: here, next: here + 1, first: 0 }[which];
  const older = which === 'previous' ? 1 : 0;
  const { landmarks } = await engine.reading.outline({ conversation, depth, older, newer: 1 - older });
  const prompt = landmarks.find(({ kind }) => kind === 'prompt');
  if (prompt) await revealEntry(conversation, prompt.entry);
  else notify(`There is no ${older ? 'earlier' : 'later'} prompt.`);
}
