import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';

interface Props extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...props }: Props): ReactNode {
  return (
    <Button variant="ghost" className={`icon-button ${className}`} aria-label={label} title={label} {...props}>
      <Icon size={16} />
    </Button>
  );
}
