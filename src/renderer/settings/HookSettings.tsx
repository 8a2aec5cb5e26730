import { type ReactNode, useEffect, useState } from 'react';
import type { Hook, HooksState } from '../../shared/hooks.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { FormProblem } from '../ui/Form.tsx';
import { report } from '../ui/notices.ts';
import { showUnseen } from '../ui/unseen.ts';
import './hooks.css';

export function HookSettings(): ReactNode {
  const [state, setState] = useState<HooksState>();

  useEffect(() => {
    const load = (): void => void engine.hooks.list().then(setState, report);
    load();
    // The user may be back from editing the file.
    addEventListener('focus', load);
    return () => removeEventListener('focus', load);
  }, []);

  function setTrust(command: string, isTrusted: boolean): void {
    engine.hooks
      .setTrust({ command, isTrusted })
      .catch(report)
      .then(() => engine.hooks.list())
      .then(setState, report);
  }

  return (
    state && (
      <div className="form hook-settings">
        <h3>Hooks</h3>
        <p className="hint">
          Hooks are your own commands, run before and after a compaction. They can read the conversation and do whatever
          you can on this computer, so each runs only once you trust it.
        </p>
        {state.problem && <FormProblem problem={state.problem} />}
        {state.hooks.length > 0 && (
          <ul className="hooks" aria-label="Hooks">
            {state.hooks.map(({ isTrusted, ...hook }, index) => (
              <li key={`${index} ${hook.command}`}>
                <p>
                  <strong>{occasionOf(hook)}</strong>
                  <span className="hint">
                    {isTrusted ? `Runs for up to ${hook.timeoutSeconds} s` : 'Skipped until you trust it'}
                  </span>
                </p>
                <Button
                  variant={isTrusted ? 'secondary' : 'primary'}
                  onClick={() => setTrust(hook.command, !isTrusted)}
                >
                  {isTrusted ? 'Stop trusting' : 'Trust'}
                </Button>
                <code>{showUnseen(hook.command)}</code>
              </li>
            ))}
          </ul>
        )}
        <p className="hint settings-path">
          {state.hooks.length > 0 || state.problem ? 'Read from' : 'You have no hooks. Add them in'} {state.path}
        </p>
      </div>
    )
  );
}

function occasionOf({ event, triggers: [first, second] }: Hook): string {
  if (!first) return 'Never: its matcher fits neither manual nor auto';
  const which = second ? 'every' : { manual: 'a manual', auto: 'an automatic' }[first];
  return `${event === 'PreCompact' ? 'Before' : 'After'} ${which} compaction`;
}
