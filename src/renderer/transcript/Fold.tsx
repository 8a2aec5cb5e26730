import { memo, type ReactNode } from 'react';
import { STRATEGY_LABELS } from '../../shared/compaction.ts';
import type { CheckpointRow } from '../../shared/transcript.ts';
import { runCommand } from '../commands.ts';
import { Button } from '../ui/Button.tsx';
import { formatTokens } from '../../shared/format.ts';
import './fold.css';

interface Props {
  checkpoint: CheckpointRow;
  /** A card stands in for the compacted messages; a marker follows them. */
  isCard: boolean;
}

export const Fold = memo(function Fold({ checkpoint, isCard }: Props): ReactNode {
  const { messages, tokensBefore, tokensAfter, strategy, depth } = checkpoint;
  return (
    <div className={isCard ? 'fold fold-card' : 'fold'} role="note" aria-label="Checkpoint" data-depth={depth}>
      <Cloth />
      <p>
        <strong>{`${messages.toLocaleString('en')} ${messages === 1 ? 'message' : 'messages'} compacted`}</strong>
        {` · ${formatTokens(tokensBefore)} → ${formatTokens(tokensAfter)} tokens · ${STRATEGY_LABELS[strategy]}`}
      </p>
      {isCard && (
        <>
          <p>
            The model {strategy === 'fresh' ? 'no longer reads them' : 'reads a shorter form of them'}. Every word is
            still here.
          </p>
          <Button onClick={() => runCommand('toggle-transcript')}>Show the originals</Button>
        </>
      )}
    </div>
  );
});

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
