import type { ReactNode } from 'react';
import './switch.css';

interface Props {
  label: string;
  isOn: boolean;
  onToggle: () => void;
}

export function Switch({ label, isOn, onToggle }: Props): ReactNode {
  return (
    <button type="button" role="switch" className="switch" aria-checked={isOn} onClick={onToggle}>
      {label}
      <span className="switch-track" />
    </button>
  );
}
