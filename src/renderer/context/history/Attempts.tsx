import { type ReactNode, useCallback, useState } from 'react';
import type { Attempt } from '../../../shared/analytics.ts';
import { type AttemptStatus, type Reason, STRATEGY_LABELS } from '../../../shared/compaction.ts';
import { formatCost, formatElapsed, formatTokens } from '../../../shared/format.ts';
import { useLatest } from '../../conversations/latest.ts';
import { engine } from '../../engine.ts';
import { Button } from '../../ui/Button.tsx';

const PAGE_SIZE = 20;
const TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

const STATUSES: Record<AttemptStatus, string> = {
  running: 'Running',
  completed: 'Compacted',
  prepared: 'Ready for the limit',
  conflict: 'Not applied',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
  failed: 'Failed',
};

const REASONS: Record<Reason, string> = {
  user_requested: 'You asked for it',
  context_limit: 'The context reached its limit',
  model_downshift: 'The new model has a smaller window',
  comp_hash_changed: 'The new model reads checkpoints differently',
};

export function Attempts({ conversation }: { conversation: string }): ReactNode {
  /** The last attempt of each page that has been turned. */
  const [turned, setTurned] = useState<number[]>([]);
  const before = turned.at(-1);
  const load = useCallback(
    () => engine.analytics.attempts({ conversation, before, limit: PAGE_SIZE }),
    [conversation, before],
  );
  const page = useLatest(conversation, load);
  if (!page) return null;
  const oldest = page.attempts.at(-1);
  if (!oldest)
    return <p className="panel-note">None yet. Each try is listed here, and the record stays on this computer.</p>;
  return (
    <>
      {(page.hasOlder || before) && (
        <div className="attempt-pages">
          <Button variant="ghost" disabled={!before} onClick={() => setTurned(turned.slice(0, -1))}>
            Newer
          </Button>
          <Button
            variant="ghost"
            disabled={!page.hasOlder || oldest.id === before}
            onClick={() => setTurned([...turned, oldest.id])}
          >
            Older
          </Button>
        </div>
      )}
      <ol className="attempts" aria-label="Compactions">
        {page.attempts.map((attempt) => (
          <AttemptItem key={attempt.id} attempt={attempt} />
        ))}
      </ol>
    </>
  );
}

function AttemptItem({ attempt }: { attempt: Attempt }): ReactNode {
  const { status, strategy, trigger, reason, phase, error, startedAt, window, previousWindow } = attempt;
  const isDiscarded = status === 'prepared' && !window;
  const why = trigger === 'ahead' ? 'Ahead of need' : REASONS[reason];
  const details = Object.entries({
    trigger,
    reason,
    phase,
    implementation: attempt.implementation,
    status,
    model: attempt.model,
    window: window ?? previousWindow,
    previous: window && previousWindow,
  });
  return (
    <li data-status={isDiscarded ? 'discarded' : status}>
      <p className="attempt-headline">
        <strong>{isDiscarded ? 'Prepared, not used' : STATUSES[status]}</strong> {STRATEGY_LABELS[strategy]}{' '}
        <time dateTime={new Date(startedAt).toISOString()}>{TIME.format(startedAt)}</time>
      </p>
      <p>{phase === 'mid_turn' ? `${why} during a reply` : why}</p>
      {error && <p className="attempt-error">{error}</p>}
      <details>
        <summary>{figuresOf(attempt)}</summary>
        <dl>
          {details.map(
            ([name, value]) =>
              value && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{value}</dd>
                </div>
              ),
          )}
        </dl>
      </details>
    </li>
  );
}

function figuresOf({ tokensBefore, tokensAfter, durationMs, cost, spentTokens }: Attempt): string {
  const figures = [
    `Whole context ${formatTokens(tokensBefore)}${tokensAfter === null ? '' : ` → ${formatTokens(tokensAfter)}`} tokens`,
  ];
  if (durationMs !== null)
    figures.push(durationMs < 60_000 ? `${(durationMs / 1000).toFixed(1)}\u00a0s` : formatElapsed(durationMs));
  if (spentTokens > 0) figures.push(cost === null ? `used ${formatTokens(spentTokens)}` : formatCost(cost));
  // A line may end on a dot, but not begin with one.
  return figures.join('\u00a0· ');
}
