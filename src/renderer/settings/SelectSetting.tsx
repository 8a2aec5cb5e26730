import type { ReactNode } from 'react';
import { Field } from '../ui/Field.tsx';

interface Props<Value extends string> {
  label: string;
  hint?: string;
  /** The words for each value. */
  options: Record<Value, string>;
  value: Value;
  disabled?: boolean;
  onSave: (value: Value) => void;
}

export function SelectSetting<Value extends string>({
  label,
  hint,
  options,
  onSave,
  ...attributes
}: Props<Value>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(props) => (
        <select {...props} {...attributes} onChange={({ target }) => onSave(target.value as Value)}>
          {Object.entries<string>(options).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
