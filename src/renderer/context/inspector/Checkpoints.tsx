import { type ReactNode, useCallback, useState } from 'react';
import { STRATEGY_LABELS } from '../../../shared/compaction.ts';
import { formatCount, formatTokens } from '../../../shared/format.ts';
import type { CheckpointRow } from '../../../shared/transcript.ts';
import { CheckpointFacts, useCheckpoint } from '../../compaction/CheckpointDialog.tsx';
import { useLatest } from '../../conversations/latest.ts';
import { openDialog } from '../../dialogs.ts';
import { engine } from '../../engine.ts';
import { Button } from '../../ui/Button.tsx';
import { Disclosure } from './Disclosure.tsx';

const PAGE_SIZE = 10;
const STATES = { applied: null, foreign: 'other account', rejected: 'rejected', undone: 'undone' };

export function Checkpoints({ conversation }: { conversation: string }): ReactNode {
  const load = useCallback(() => engine.inspector.checkpoints({ conversation }), [conversation]);
  const rows = useLatest(conversation, load);
  const [limit, setLimit] = useState(PAGE_SIZE);
  if (!rows?.length) return null;
  const inUse = rows.find(({ state }) => state === 'applied');
  return (
    <>
      <h2>Checkpoints</h2>
      <ol className="inspector-list" aria-label="Checkpoints">
        {rows.slice(0, limit).map((row) => (
          <Disclosure key={row.id} summary={<Heading row={row} isInUse={row === inUse} />}>
            <Details conversation={conversation} checkpoint={row.id} />
          </Disclosure>
        ))}
      </ol>
      {rows.length > limit && (
        <Button variant="ghost" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show older
        </Button>
      )}
    </>
  );
}

function Heading({ row, isInUse }: { row: CheckpointRow; isInUse: boolean }): ReactNode {
  const { strategy, edits, messages, state, tokensAfter } = row;
  const remarks = [formatCount(messages, 'message'), isInUse ? 'in use' : STATES[state]];
  return (
    <>
      <span>
        {edits ? 'Edited summary' : STRATEGY_LABELS[strategy]} <small>{remarks.filter(Boolean).join(' · ')}</small>
      </span>
      <data value={tokensAfter}>{formatTokens(tokensAfter)}</data>
    </>
  );
}

function Details(props: { conversation: string; checkpoint: number }): ReactNode {
  const report = useCheckpoint(props.conversation, props.checkpoint);
  return (
    report && (
      <div className="inspector-details">
        <CheckpointFacts report={report} />
        {report.summary !== null && (
          <Button onClick={() => openDialog({ name: 'checkpoint', ...props })}>Open the summary</Button>
        )}
      </div>
    )
  );
}
