import { Check, CircleAlert, CircleSlash } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Job, JobPhase } from '../../shared/compaction.ts';
import { openConversation, titleOf, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { formatElapsed, formatTokens } from '../../shared/format.ts';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { Toast } from '../ui/Toast.tsx';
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
      isError={status === 'failed'}
      onDismiss={status === 'running' ? undefined : () => act('dismiss', conversation)}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
    >
      <p className="job-headline">
        <strong>{HEADLINES[status]}</strong>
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
      {job.status === 'failed' && job.problem.detail && <p className="toast-detail">{job.problem.detail}</p>}
      {status === 'running' && (
        <Button onMouseDown={keepFocus} onClick={() => act('cancel', conversation)}>
          Cancel compaction
        </Button>
      )}
      {job.status === 'failed' && job.problem.choices?.includes('apply-anyway') && (
        <Button
          variant="primary"
          onMouseDown={keepFocus}
          onClick={() => void engine.compaction.choose({ conversation, choice: 'apply-anyway' }).catch(report)}
        >
          Apply anyway
        </Button>
      )}
    </Toast>
  );
}

function act(action: 'cancel' | 'dismiss', conversation: string): void {
  engine.compaction[action]({ conversation }).catch(report);
}

function iconOf({ status, elapsedMs }: Job): ReactNode {
  // The key restarts the animation, so the dot beats only while heartbeats really arrive.
  if (status === 'running') return <span key={elapsedMs} className="job-heartbeat" />;
  const Icon = { done: Check, prepared: Check, cancelled: CircleSlash, failed: CircleAlert }[status];
  return <Icon size={16} />;
}

function stateOf(job: Job): string {
  if (job.status === 'running') return PHASES[job.phase];
  if (job.status === 'done') return `${formatTokens(job.tokensBefore)} → ${formatTokens(job.tokensAfter)} tokens`;
  return job.status === 'failed' ? job.problem.message : 'Nothing was changed.';
}
