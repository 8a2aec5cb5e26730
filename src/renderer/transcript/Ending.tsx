import { CircleAlert, CircleHelp, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Conversation } from '../../shared/conversations.ts';
import type { Choice, Problem, ProblemCode } from '../../shared/errors.ts';
import type { EntryRow } from '../../shared/transcript.ts';
import { runCommand } from '../commands.ts';
import { Choices, isQuestion } from '../compaction/Choices.tsx';
import { openDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { RESTORE } from '../ui/notices.ts';

/** How the last turn stands, when that is anything but a reply that is whole or visibly on its way. */
type EndingKind = 'waiting' | 'failed' | 'unanswered';

const ACCOUNT_PROBLEMS: ProblemCode[] = [
  'unauthorized',
  'no-account',
  'signed-out',
  'no-api-key',
  'no-credit',
  'plan-limit',
];

export function endingOf({ isReplying, waitingFor, failure }: Conversation, last?: EntryRow): EndingKind | null {
  if (isReplying) {
    const isVisible =
      last?.kind === 'assistant' ? last.text !== '' : last?.kind === 'reasoning' || last?.tool?.state === 'running';
    return waitingFor || !isVisible ? 'waiting' : null;
  }
  if (failure) return 'failed';
  if (!last || last.status === 'streaming' || last.status === 'deleted') return null;
  return last.kind === 'assistant' && last.status === 'done' ? null : 'unanswered';
}

export function Ending({ ending, conversation }: { ending: EndingKind; conversation: Conversation }): ReactNode {
  const retry = (): void => runCommand('retry');
  if (ending === 'waiting') {
    return (
      <div className="transcript-waiting">
        <span className="transcript-pulse" />
        {conversation.waitingFor ?? <span className="visually-hidden">Waiting for the model</span>}
      </div>
    );
  }
  const choose = (choice: Choice): Promise<unknown> => engine.chat.choose({ conversation: conversation.id, choice });
  if (conversation.failure) return <ProblemNotice problem={conversation.failure} onRetry={retry} onChoose={choose} />;
  return (
    <div className="transcript-unanswered">
      <RetryButton onClick={retry} />
    </div>
  );
}

interface NoticeProps {
  problem: Problem;
  onRetry: () => void;
  onChoose?: (choice: Choice) => Promise<unknown>;
}

export function ProblemNotice({ problem, onRetry, onChoose }: NoticeProps): ReactNode {
  const isAsking = isQuestion(problem);
  return (
    <div className="transcript-problem" role={isAsking ? 'status' : 'alert'}>
      {isAsking ? <CircleHelp size={16} /> : <CircleAlert size={16} />}
      <div>
        <p>{problem.message}</p>
        {problem.detail && <p className="transcript-problem-detail">{problem.detail}</p>}
        <div className="transcript-buttons">
          {onChoose && <Choices problem={problem} onChoose={onChoose} />}
          {!(isAsking && problem.choices) && <RetryButton onClick={onRetry} />}
          {problem.code === 'damaged' && <Button onClick={RESTORE.run}>{RESTORE.label}</Button>}
          {ACCOUNT_PROBLEMS.includes(problem.code) && (
            <Button onClick={() => openDialog({ name: 'settings', section: 'accounts' })}>Manage accounts</Button>
          )}
        </div>
      </div>
    </div>
  );
}

function RetryButton({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <Button onClick={onClick}>
      <RotateCcw size={14} />
      Retry
    </Button>
  );
}
