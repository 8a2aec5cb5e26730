import type { ReactNode } from 'react';
import { focusComposer } from '../composer/focus.ts';
import { ImportButton } from '../transfer/ImportButton.tsx';
import { Logo } from '../ui/Logo.tsx';
import { AddAccount } from './AddAccount.tsx';

export function FirstRun(): ReactNode {
  return (
    <div className="first-run">
      <div>
        <header>
          <Logo size={36} />
          <h1>Welcome to Pleat</h1>
          <p>Chat that keeps going when the context window is full.</p>
        </header>
        <AddAccount onDone={focusComposer} />
        <ImportButton />
        <p className="hint first-run-demo">
          No account? Run <code>npm run demo</code> in Pleat’s source folder to try it on a simulator.
        </p>
      </div>
    </div>
  );
}
