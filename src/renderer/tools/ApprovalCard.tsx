import type { ReactNode } from 'react';
import type { Approval, Decision } from '../../shared/tools.ts';
import { focusComposer } from '../composer/focus.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { report } from '../ui/notices.ts';
import { showUnseen } from '../ui/unseen.ts';
import './tools.css';

export function ApprovalCard({ approval: { id, server, tool, input } }: { approval: Approval }): ReactNode {
  const values = Object.entries(JSON.parse(input) as Record<string, unknown>);
  // The card goes, and would take the focus with it.
  const decide = (decision: Decision) => (): void =>
    void engine.tools.decide({ approval: id, decision }).then(() => focusComposer(), report);
  return (
    <div className="approval" role="group" aria-label="Approval">
      <p role="alert">
        Allow <b>{showUnseen(tool)}</b> from <b>{server}</b> to run?
      </p>
      {values.length > 0 ? (
        // It scrolls, so the keyboard must be able to reach it.
        <dl tabIndex={0} aria-label="Arguments">
          {values.map(([name, value]) => (
            <div key={name}>
              <dt>{showUnseen(name)}</dt>
              <dd>{showUnseen(typeof value === 'string' && value ? value : JSON.stringify(value, null, 2))}</dd>
            </div>
          ))}
        </dl>
      ) : (
        <p className="hint">It is given no arguments.</p>
      )}
      <div className="approval-buttons">
        <Button variant="primary" onClick={decide('once')}>
          Allow once
        </Button>
        <Button onClick={decide('always')}>Always allow this tool</Button>
        <Button variant="ghost" onClick={decide('deny')}>
          Deny
        </Button>
      </div>
    </div>
  );
}
