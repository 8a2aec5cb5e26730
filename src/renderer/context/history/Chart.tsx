import type { ReactNode } from 'react';
import type { Overview } from '../../../shared/analytics.ts';
import type { Meter } from '../../../shared/conversations.ts';
import { formatCount, formatTokens } from '../../../shared/format.ts';
import { usedTokens } from '../meter.ts';

const [WIDTH, HEIGHT] = [312, 140];
const [LEFT, RIGHT, TOP, BOTTOM] = [3, WIDTH - 4, 16, HEIGHT - 22];

export function Chart({ overview, meter }: { overview: Overview; meter: Meter }): ReactNode {
  const { points, compactions, isJustCompacted } = overview;
  const turns = points.at(-1)?.turn ?? 0;
  const now = usedTokens(meter);
  const peak = Math.max(now, ...points.map(({ most }) => most));
  const x = (turn: number): number => LEFT + ((RIGHT - LEFT) * turn) / turns;
  const y = (tokens: number): number => BOTTOM - ((BOTTOM - TOP) * tokens) / Math.max(peak, meter.limit);

  // A compaction is a sheer drop where its point begins, which is where the one before ends.
  const starts = points.map((_, index) => x(points[index - 1]?.turn ?? 0));
  const steps = points.map(
    ({ turn, least, most, isCompacted }) => `${isCompacted ? `V${y(least)}` : ''}L${x(turn)} ${y(most)}`,
  );
  const line = `M${LEFT} ${BOTTOM}${steps.join('')}V${y(now)}`;
  const marks = [...starts.filter((_, index) => points[index]?.isCompacted), ...(isJustCompacted ? [RIGHT] : [])];
  const summary = `${formatCount(turns, 'turn')}, ${formatCount(compactions, 'compaction')}. Now ${formatTokens(now)} tokens, at most ${formatTokens(peak)}.`;

  return (
    <figure className="chart">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Context size over ${summary} The limit is ${formatTokens(meter.limit)}.`}
      >
        <path className="chart-area" d={`${line}V${BOTTOM}z`} />
        <path className="chart-axis" d={`M0 ${BOTTOM}H${WIDTH}`} />
        <path className="chart-limit" d={`M0 ${y(meter.limit)}H${WIDTH}`} />
        <path className="chart-line" d={line} />
        {marks.map((mark, index) => (
          <path key={index} className="chart-mark" d={`M${mark} ${BOTTOM + 2}l3.5 5h-7z`} />
        ))}
        <circle cx={RIGHT} cy={y(now)} r={3} />
        <text y={y(meter.limit) - 5}>Limit {formatTokens(meter.limit)}</text>
        <text y={HEIGHT - 2}>Start</text>
        <text x={WIDTH} y={HEIGHT - 2} textAnchor="end">
          Turn {turns.toLocaleString('en')}
        </text>
      </svg>
      <figcaption className="panel-note" aria-hidden>
        {summary}
      </figcaption>
    </figure>
  );
}
