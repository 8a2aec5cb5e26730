import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { SignInMethod, SignInStep } from '../../shared/accounts.ts';
import type { Problem } from '../../shared/errors.ts';
import { engine, problemOf } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { FormProblem } from '../ui/Form.tsx';

type WaitingStep = Exclude<SignInStep, { step: 'done' }>;

interface Props {
  method: SignInMethod;
  /** The account that signs in again. */
  account?: string;
  onDone: () => void;
  onCancel: () => void;
}

/** One attempt to sign in. It lasts as long as it is on screen. */
export function SignIn({ method, account, onDone, onCancel }: Props): ReactNode {
  const [waiting, setWaiting] = useState<WaitingStep | null>(null);
  const [problem, setProblem] = useState<Problem | null>(null);
  const finish = useEffectEvent(onDone);

  useEffect(() => {
    const controller = new AbortController();
    const follow = async (): Promise<void> => {
      for await (const step of await engine.accounts.signIn({ method, account }, { signal: controller.signal })) {
        if (step.step === 'browser') window.open(step.url, '_blank', 'noopener');
        if (step.step === 'done') finish();
        else setWaiting(step);
      }
    };
    follow().catch((error: unknown) => controller.signal.aborted || setProblem(problemOf(error)));
    return () => controller.abort();
  }, [method, account]);

  return (
    <div className="form sign-in" aria-live="polite">
      {problem ? (
        <FormProblem problem={problem} />
      ) : waiting ? (
        <Directions waiting={waiting} />
      ) : (
        <p>Starting the sign-in…</p>
      )}
      <Button autoFocus onClick={onCancel}>
        {problem ? 'Back' : 'Cancel'}
      </Button>
    </div>
  );
}

function Directions({ waiting }: { waiting: WaitingStep }): ReactNode {
  const link = (text: string): ReactNode => (
    <a href={waiting.url} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
  if (waiting.step === 'browser') {
    return <p>Finish signing in with your browser. If it did not open, {link('open the sign-in page')}.</p>;
  }
  return (
    <>
      <p>On any device, open {link(waiting.url)} and enter this code:</p>
      <output className="sign-in-code" aria-label="Device code">
        {waiting.code}
      </output>
      <p className="hint">Pleat goes on by itself once you have signed in.</p>
    </>
  );
}
