import { type ReactNode, useEffect, useState } from 'react';
import type { PlanLimit } from '../../shared/models.ts';
import { engine } from '../engine.ts';
import './limits.css';

const RESET = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' });
const NEARLY_USED_PERCENT = 90;

/** Nothing, for an account whose server reports no limits. */
export function PlanLimits({ account }: { account: string | null }): ReactNode {
  const [limits, setLimits] = useState<PlanLimit[]>([]);
  useEffect(() => void engine.models.limits({ account }).then(setLimits, console.warn), [account]);
  if (limits.length === 0) return null;
  return (
    <div className="plan-limits">
      {limits.map(({ usedPercent, windowMinutes, resetsAt }) => (
        <div key={`${windowMinutes}:${resetsAt}`}>
          <span>{nameOf(windowMinutes)}</span>
          <meter
            aria-label={nameOf(windowMinutes)}
            max={100}
            value={usedPercent}
            data-is-high={usedPercent >= NEARLY_USED_PERCENT}
          />
          <span>
            {Math.floor(usedPercent)}% used{resetsAt && ` · resets ${RESET.format(resetsAt)}`}
          </span>
        </div>
      ))}
    </div>
  );
}

function nameOf(minutes: number | null): string {
  if (!minutes) return 'Plan limit';
  const hours = Math.max(1, Math.round(minutes / 60));
  return hours < 48 ? `${hours}-hour limit` : `${Math.round(hours / 24)}-day limit`;
}
