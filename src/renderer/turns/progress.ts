import type { Conversation } from '../../shared/conversations.ts';
import { isQuestion } from '../compaction/Choices.tsx';
import { useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { announce } from '../ui/announce.ts';

const SPOKEN_LENGTH = 1000;

/** Tells a screen reader how the open conversation's turn goes: its start, what it waits for, and its end. */
export function announceTurns(): void {
  useCurrent.subscribe(({ conversation: now }, { conversation: before }) => {
    if (!now) return;
    if (now.isReplying && !before?.isReplying) announce('Replying');
    if (now.waitingFor && now.waitingFor !== before?.waitingFor) announce(now.waitingFor);
    if (!now.isReplying && before?.isReplying) announceEnd(now).catch(console.warn);
  });
}

async function announceEnd({ id, failure, queue }: Conversation): Promise<void> {
  // The transcript's alert gives the reason for a failure.
  if (failure) return announce(isQuestion(failure) ? failure.message : 'The reply failed');
  const { rows } = await engine.transcript.page({ conversation: id, limit: 1 });
  const last = rows.findLast((row) => row.kind !== 'checkpoint');
  if (last?.kind === 'assistant' && last.status === 'done') announce(`Reply finished. ${spoken(last.text)}`);
  else announce(queue.length > 0 ? 'The reply has ended' : 'Reply stopped');
}

/** The opening of a reply, without the marks and addresses that would be spelled out. */
function spoken(markdown: string): string {
  const opening = markdown.slice(0, SPOKEN_LENGTH).replace(/\]\([^)]*\)|^#+ |\*\*|[[`|]|-{3,}/gm, '');
  return markdown.length > SPOKEN_LENGTH ? `${opening}… The rest is in the transcript.` : opening;
}
