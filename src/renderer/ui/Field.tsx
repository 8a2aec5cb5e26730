import { type ReactNode, useId } from 'react';
import './form.css';

interface Props {
  label: string;
  hint?: string;
  /** Draws the control with the props that tie it to the label and the hint. */
  children: (props: { id: string; className: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Field({ label, hint, children }: Props): ReactNode {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: 'input', 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}
