import { type ReactNode, useState } from 'react';
import type { Problem } from '../../shared/errors.ts';
import { problemOf } from '../engine.ts';
import { Button, type ButtonProps } from './Button.tsx';
import './form.css';

interface Props {
  submitLabel: string;
  variant?: ButtonProps['variant'];
  /** Is handed a reader of the fields by name. If it fails, the form says why and keeps what was typed. */
  onSubmit: (valueOf: (name: string) => string) => Promise<unknown>;
  onDone: () => void;
  onCancel?: () => void;
  children: ReactNode;
}

export function Form({ submitLabel, variant = 'primary', onSubmit, onDone, onCancel, children }: Props): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);

  function submit(fields: FormData): void {
    if (isBusy) return;
    setBusy(true);
    setProblem(null);
    onSubmit((name) => (fields.get(name) as string | null) ?? '')
      .then(onDone, (error: unknown) => setProblem(problemOf(error)))
      .finally(() => setBusy(false));
  }

  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      {children}
      {problem && <FormProblem problem={problem} />}
      <div className="form-actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant={variant} aria-busy={isBusy}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}

export function FormProblem({ problem }: { problem: Problem }): ReactNode {
  return (
    <p className="form-problem" role="alert">
      {problem.message}
      {problem.detail && <small>{problem.detail}</small>}
    </p>
  );
}
