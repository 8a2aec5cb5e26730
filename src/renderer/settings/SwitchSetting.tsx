import type { ReactNode } from 'react';
import { Switch } from '../ui/Switch.tsx';

interface Props {
  label: string;
  hint: string;
  isOn: boolean;
  onSave: (isOn: boolean) => void;
  /** Shown under the hint. */
  children?: ReactNode;
}

export function SwitchSetting({ label, hint, isOn, onSave, children }: Props): ReactNode {
  return (
    <div>
      <Switch label={label} isOn={isOn} onToggle={() => onSave(!isOn)} />
      <p className="hint">{hint}</p>
      {children}
    </div>
  );
}
