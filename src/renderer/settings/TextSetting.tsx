import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Field } from '../ui/Field.tsx';

interface Props extends Pick<ComponentProps<'input'>, 'placeholder' | 'list' | 'type' | 'min' | 'max' | 'step'> {
  label: string;
  hint?: string;
  rows?: number;
  value: string | undefined;
  /** An empty field is saved as undefined, which means the default. */
  onSave: (value: string | undefined) => void;
}

/** Saves when the field is left or the dialog closes. A number out of range is refused in place, as the dialog would hide a toast. */
export function TextSetting({ label, hint, rows, value, onSave, ...attributes }: Props): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const [mistake, setMistake] = useState('');

  function save(): void {
    if (mistake) return;
    if (typed !== null) onSave(typed.trim() || undefined);
    setTyped(null);
  }

  const saveOnClose = useEffectEvent(save);
  useEffect(() => () => saveOnClose(), []);

  const Control = rows ? 'textarea' : 'input';
  return (
    <Field label={label} hint={mistake ? `Not saved. ${mistake}` : hint}>
      {(props) => (
        <Control
          {...props}
          {...attributes}
          rows={rows}
          value={typed ?? value ?? ''}
          aria-invalid={mistake !== ''}
          onChange={({ target }) => {
            setTyped(target.value);
            setMistake(target.validationMessage);
          }}
          onBlur={save}
        />
      )}
    </Field>
  );
}
