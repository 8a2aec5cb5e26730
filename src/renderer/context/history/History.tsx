import { type ReactNode, useCallback } from 'react';
import { useLatest } from '../../conversations/latest.ts';
import { engine } from '../../engine.ts';
import { useMeter } from '../meter.ts';
import { Attempts } from './Attempts.tsx';
import { Chart } from './Chart.tsx';
import { Usage } from './Usage.tsx';
import './history.css';

export function History({ conversation }: { conversation: string }): ReactNode {
  const load = useCallback(() => engine.analytics.overview({ conversation }), [conversation]);
  const overview = useLatest(conversation, load);
  const meter = useMeter();
  if (!overview || !meter) return null;
  return (
    <div className="history">
      <h2>Context size</h2>
      {overview.points.length > 0 ? (
        <Chart overview={overview} meter={meter} />
      ) : (
        <p className="panel-note">The chart starts with the next reply.</p>
      )}
      <h2>Usage</h2>
      {overview.usage.length > 0 ? <Usage totals={overview.usage} /> : <p className="panel-note">Nothing yet.</p>}
      <h2>Compactions</h2>
      <Attempts conversation={conversation} />
    </div>
  );
}
