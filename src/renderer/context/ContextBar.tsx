import { Check, FoldVertical, X } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import type { Meter } from '../../shared/conversations.ts';
import { formatTokens } from '../../shared/format.ts';
import { isEnabled, onCommandsChange, runCommand } from '../commands.ts';
import { runningJob, useJobs } from '../compaction/jobs.ts';
import { useRangePreview } from '../compaction/range.ts';
import { useDraftTokens } from '../composer/files.ts';
import { useCurrent } from '../conversations/current.ts';
import { itemOf } from '../shell/menu-items.ts';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { keepFocus } from '../ui/keys.ts';
import { MenuButton } from '../ui/MenuButton.tsx';
import { usedTokens } from './meter.ts';
import '../ui/popup.css';
import './context.css';

const PARTS = [
  { part: 'instructions', label: 'Instructions' },
  { part: 'pins', label: 'Pins' },
  { part: 'checkpoint', label: 'Checkpoint' },
  { part: 'turns', label: 'Live turns' },
] as const;

export function ContextBar({ meter }: { meter: Meter | null }): ReactNode {
  const canCompact = useSyncExternalStore(onCommandsChange, () => isEnabled('compact'));
  const preview = useRangePreview(useCurrent(({ id }) => id));
  return (
    <>
      {meter?.notice && (
        <p className="context-notice" role="status">
          {meter.notice}
        </p>
      )}
      <div className="context">
        {meter && <Gauge meter={meter} />}
        <Ahead isPrepared={meter?.isPrepared ?? false} />
        <Button
          variant="ghost"
          disabled={!canCompact}
          {...preview}
          onMouseDown={keepFocus}
          onClick={() => runCommand('compact')}
        >
          <FoldVertical size={14} />
          Compact
        </Button>
        <MenuButton
          label="Other ways to compact"
          items={() => (['summarize', 'fresh', 'undo-compaction', 'redo-compaction'] as const).map(itemOf)}
        />
      </div>
    </>
  );
}

function Ahead({ isPrepared }: { isPrepared: boolean }): ReactNode {
  const id = useCurrent((current) => current.id);
  const isPreparing = useJobs((jobs) => runningJob(jobs, id)?.trigger === 'ahead');
  if (isPreparing) {
    return (
      <span className="context-ahead" title="Compacting in the background, so that you need not wait at the limit">
        <span className="context-pulse" />
        Preparing
        <IconButton
          icon={X}
          label="Cancel preparing"
          onMouseDown={keepFocus}
          onClick={() => runCommand('cancel-compaction')}
        />
      </span>
    );
  }
  return (
    isPrepared && (
      <span className="context-ahead" title="A checkpoint is ready, and comes into use at the limit">
        <Check size={13} />
        Ready
      </span>
    )
  );
}

function Gauge({ meter }: { meter: Meter }): ReactNode {
  const parts = PARTS.filter(({ part }) => meter[part] > 0);
  const draft = useDraftTokens();
  const used = usedTokens(meter) + draft;
  const share = (tokens: number): string => `${(100 * tokens) / Math.max(meter.window, used)}%`;
  const total = `${formatTokens(used)} of ${formatTokens(meter.window)}`;
  return (
    <div className="context-gauge" data-over={used > meter.limit || undefined}>
      <div
        className="context-meter"
        role="meter"
        tabIndex={0}
        aria-label="Context"
        aria-valuemin={0}
        aria-valuemax={meter.window}
        aria-valuenow={Math.min(used, meter.window)}
        aria-valuetext={`${total} tokens`}
        aria-describedby="context-legend"
      >
        <div className="context-track">
          {parts.map(({ part }) => (
            <span key={part} data-part={part} style={{ width: share(meter[part]) }} />
          ))}
          {draft > 0 && <span data-part="draft" style={{ width: share(draft) }} />}
          {used > meter.window && <b style={{ left: share(meter.window) }} />}
          <i style={{ left: share(meter.limit) }} />
        </div>
        {total}
      </div>
      <div id="context-legend" className="popup context-legend" role="tooltip">
        <p>What the model is sent next, in tokens</p>
        {parts.map(({ part, label }) => (
          <LegendRow key={part} part={part} label={label} tokens={meter[part]} />
        ))}
        {draft > 0 && <LegendRow part="draft" label="Your draft" tokens={draft} />}
        {used > meter.window ? (
          <LegendRow part="over" label="Beyond the window" tokens={used - meter.window} />
        ) : (
          <LegendRow part="free" label="Free space" tokens={meter.window - used} />
        )}
        <LegendRow part="limit" label="Limit" tokens={meter.limit} />
      </div>
    </div>
  );
}

function LegendRow({ part, label, tokens }: { part: string; label: string; tokens: number }): ReactNode {
  return (
    <div>
      <span data-part={part} />
      {label} <span className="popup-hint">{formatTokens(tokens)}</span>
    </div>
  );
}
