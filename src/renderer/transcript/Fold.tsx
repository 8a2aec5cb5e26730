import { type ReactNode, memo } from 'react';
import { STRATEGY_LABELS } from '../../shared/compaction.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { CheckpointRow } from '../../shared/transcript.ts';
import { runCommand } from '../commands.ts';
import { CUTS, describeCuts } from '../compaction/cuts.ts';
import { useCurrent } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { report } from '../ui/notices.ts';
import './fold.css';

interface Props {
  checkpoint: CheckpointRow;
  /** A card stands in for the compacted messages; a marker follows them. */
  isCard: boolean;
}

const STATES: Record<CheckpointRow['state'], string | null> = {
  applied: null,
  foreign: 'Made by another account, so this one cannot read it.',
  rejected: 'The server could not read it, so it is not in use.',
  undone: 'Undone, so it is not in use.',
};

export const Fold = memo(function Fold({ checkpoint, isCard }: Props): ReactNode {
  const { tokensBefore, tokensAfter, strategy, depth, state } = checkpoint;
  const [headline, aside] = wordsFor(checkpoint);
  // A skip's headline has said it already.
  const cuts = strategy === 'skip' ? '' : describeCuts(checkpoint.cuts).join(' · ');
  const isUnread = strategy === 'fresh' || strategy === 'skip';
  return (
    <div
      className={isCard ? 'fold fold-card' : 'fold'}
      role="note"
      aria-label="Checkpoint"
      data-depth={depth}
      data-state={state}
    >
      <Cloth />
      <p>
        <strong>{headline}</strong>
        {` · ${formatTokens(tokensBefore)} → ${formatTokens(tokensAfter)} tokens · ${aside}`}
      </p>
      {cuts && <p className="fold-note">{cuts}</p>}
      {STATES[state] && <p className="fold-note">{STATES[state]}</p>}
      {isCard && (
        <p>The model {isUnread ? 'no longer reads them' : 'reads a shorter form of them'}. Every word is still here.</p>
      )}
      <Actions checkpoint={checkpoint} isCard={isCard} />
    </div>
  );
});

function wordsFor({ strategy, messages, cuts, edits }: CheckpointRow): [headline: string, aside: string] {
  if (strategy === 'fresh') return [STRATEGY_LABELS.fresh, `${formatCount(messages, 'message')} set aside`];
  if (strategy === 'skip') return [CUTS.skippedMessages(cuts.skippedMessages ?? messages), 'Not read by the model'];
  return [`${formatCount(messages, 'message')} compacted`, edits ? 'Summary, edited' : STRATEGY_LABELS[strategy]];
}

function Actions({ checkpoint: row, isCard }: Props): ReactNode {
  const { id, state, strategy, edits, isInUse, redo } = row;
  const conversation = useCurrent((current) => current.id) ?? '';
  const act = (action: 'undo' | 'restore', checkpoint: number) => (): void =>
    void engine.compaction[action]({ conversation, checkpoint }).catch(report);
  const variant = isCard ? 'secondary' : 'ghost';
  return (
    <div className="fold-actions">
      {isCard && <Button onClick={() => runCommand('toggle-transcript')}>Show the originals</Button>}
      {state === 'rejected' && <Button onClick={act('restore', id)}>Try it again</Button>}
      <Button variant={variant} onClick={() => openDialog({ name: 'checkpoint', conversation, checkpoint: id })}>
        {strategy === 'summary' ? 'Read the summary' : 'What was kept'}
      </Button>
      {isInUse && (
        <Button variant={variant} onClick={act('undo', id)}>
          {edits ? 'Undo edit' : 'Undo compaction'}
        </Button>
      )}
      {redo !== undefined && (
        <Button variant={variant} onClick={act('restore', redo)}>
          Redo
        </Button>
      )}
    </div>
  );
}

const HALF_WIDTH = 360;
const BAND_HEIGHT = 14;
/** Where the creases fall on either side of the middle: tight there, easing out until the cloth lies flat. */
const CREASES = [7, 14, 22, 30, 39, 49, 61, 75, 92, 113, 140, HALF_WIDTH];
const DEEPEST = 5;

const POINTS = [...CREASES.map((x) => -x).reverse(), 0, ...CREASES].map((x, index) => ({
  x,
  y: (index % 2 ? DEEPEST : -DEEPEST) * Math.max(0, 1 - Math.abs(x) / 140),
}));

/** A band of cloth gathered into pleats. Faces turned from the light are darker the steeper they stand. */
function Cloth(): ReactNode {
  const box = `${-HALF_WIDTH} ${-DEEPEST} ${2 * HALF_WIDTH} ${BAND_HEIGHT + 2 * DEEPEST}`;
  return (
    <svg className="fold-cloth" viewBox={box} preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      {POINTS.slice(1).map((to, index) => {
        const from = POINTS[index]!;
        const slope = (to.y - from.y) / (to.x - from.x);
        const path = `M${from.x} ${from.y}L${to.x} ${to.y}v${BAND_HEIGHT}L${from.x} ${from.y + BAND_HEIGHT}z`;
        return <path key={index} d={path} opacity={0.13 + Math.sqrt(Math.abs(slope)) * (slope > 0 ? 0.55 : 0.1)} />;
      })}
    </svg>
  );
}
