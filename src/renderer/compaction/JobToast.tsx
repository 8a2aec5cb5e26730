import { Check, CircleAlert, CircleHelp, CircleSlash } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { type Job, type JobPhase, STRATEGY_LABELS } from '../../shared/compaction.ts';
import { formatElapsed, formatTokens } from '../../shared/format.ts';
import { openConversation, titleOf, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { Toast } from '../ui/Toast.tsx';
import { Choices, isQuestion } from './Choices.tsx';
import './compaction.css';

const LINGER_MS = 12_000;

const HEADLINES: Record<Job['status'], string> = {
  running: 'Compacting',
  done: 'Compacted',
  prepared: 'Checkpoint prepared',
  cancelled: 'Compaction cancelled',
  failed: 'Compaction failed',
};

const PHASES: Record<JobPhase, string> = {
  hook: 'Running your hook',
  preparing: 'Gathering the messages',
  requesting: 'Waiting for the model',
  retrying: 'That attempt failed. Trying again',
  saving: 'Saving the checkpoint',
};

export function JobToast({ job }: { job: Job }): ReactNode {
  const { conversation, status } = job;
  const isElsewhere = useCurrent(({ id }) => id !== conversation);
  const [isHeld, setHeld] = useState(false);

  // A failure stays until it is dismissed.
  useEffect(() => {
    if (isHeld || status === 'running' || status === 'failed') return undefined;
    const timer = setTimeout(() => act('dismiss', conversation), LINGER_MS);
    return () => clearTimeout(timer);
  }, [conversation, status, isHeld]);

  return (
    <Toast
      aria-label={`Compaction of ${titleOf(job)}`}
      icon={iconOf(job)}
      isError={status === 'failed' && !isAsking(job) && !wasStopped(job)}
      onDismiss={status === 'running' ? undefined : () => act('dismiss', conversation)}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <p className="job-headline">
        <strong>{headlineOf(job)}</strong>
        {status === 'running' && (
          <span role="timer" aria-live="off">
            {formatElapsed(job.elapsedMs)}
          </span>
        )}
      </p>
      {isElsewhere && (
        <button type="button" className="job-conversation" onClick={() => openConversation(conversation)}>
          {titleOf(job)}
        </button>
      )}
      <p className="job-state">{stateOf(job)}</p>
      {job.notes.map((note) => (
        <p key={note} className="job-note">
          {note}
        </p>
      ))}
      {job.status === 'failed' && job.problem.detail && <p className="toast-detail">{job.problem.detail}</p>}
      {status === 'running' && (
        <Button onMouseDown={keepFocus} onClick={() => act('cancel', conversation)}>
          Cancel compaction
        </Button>
      )}
      {job.status === 'done' && (
        <Button
          onMouseDown={keepFocus}
          onClick={() => void engine.compaction.undo({ conversation, checkpoint: job.checkpoint }).catch(report)}
        >
          Undo
        </Button>
      )}
      {job.status === 'failed' && (
        <div className="job-choices">
          <Choices problem={job.problem} onChoose={(choice) => engine.compaction.choose({ conversation, choice })} />
          {canRetry(job) && (
            <Button onMouseDown={keepFocus} onClick={() => act('retry', conversation)}>
              Try again
            </Button>
          )}
        </div>
      )}
    </Toast>
  );
}

function act(action: 'cancel' | 'dismiss' | 'retry', conversation: string): void {
  engine.compaction[action]({ conversation }).catch(report);
}

function isAsking(job: Job): boolean {
  return job.status === 'failed' && isQuestion(job.problem);
}

function wasStopped(job: Job): boolean {
  return job.status === 'failed' && job.problem.code === 'hook-stopped';
}

/** A turn offers its own way on, and a result that can still be applied need not be paid for again. */
function canRetry(job: Job & { status: 'failed' }): boolean {
  return job.trigger === 'manual' && !isAsking(job) && !job.problem.choices?.includes('apply-anyway');
}

function headlineOf(job: Job): string {
  const { status, trigger, strategy } = job;
  if (isAsking(job)) return 'Compaction paused';
  if (wasStopped(job)) return 'Compaction stopped';
  if (status === 'done' && strategy === 'fresh') return 'Started fresh';
  if (status === 'done' && strategy === 'skip') return 'Earlier messages skipped';
  if (status === 'running' && trigger === 'ahead') return 'Preparing ahead';
  const isAutomatic = trigger === 'auto' && (status === 'running' || status === 'done');
  return isAutomatic ? `${HEADLINES[status]} automatically` : HEADLINES[status];
}

function iconOf(job: Job): ReactNode {
  const { status, elapsedMs } = job;
  if (isAsking(job)) return <CircleHelp size={16} />;
  if (wasStopped(job)) return <CircleSlash size={16} />;
  // The key restarts the animation, so the dot beats only while heartbeats really arrive.
  if (status === 'running') return <span key={elapsedMs} className="job-heartbeat" />;
  const Icon = { done: Check, prepared: Check, cancelled: CircleSlash, failed: CircleAlert }[status];
  return <Icon size={16} />;
}

function stateOf(job: Job): string {
  if (job.status === 'failed') return job.problem.message;
  if (job.status === 'cancelled')
    return job.piece && job.piece.number > 1 ? 'The finished parts are kept for next time.' : 'Nothing was changed.';
  const strategy = STRATEGY_LABELS[job.strategy];
  if (job.status === 'done')
    return `${formatTokens(job.tokensBefore)} → ${formatTokens(job.tokensAfter)} tokens · ${strategy}`;
  if (job.status === 'prepared') return `Ready for when the limit is reached · ${strategy}`;
  const piece = job.piece && job.phase === 'requesting' && `Part ${job.piece.number} of about ${job.piece.count}`;
  return `${piece || PHASES[job.phase]} · ${strategy}`;
}
