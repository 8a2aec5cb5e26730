import type { ComponentProps, ReactNode } from 'react';
import './transfer.css';

/** One radio button of a `.choices` list. */
export function Choice({
  label,
  hint,
  ...props
}: ComponentProps<'input'> & { label: string; hint: string }): ReactNode {
  return (
    <label>
      <input type="radio" {...props} />
      <span>{label}</span>
      <small dir="auto">{hint}</small>
    </label>
  );
}
