import { X } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { IconButton } from './IconButton.tsx';
import { keepFocus } from './keys.ts';
import './toast.css';

interface Props extends ComponentProps<'div'> {
  icon: ReactNode;
  isError: boolean;
  onDismiss?: () => void;
}

export function Toast({ icon, isError, onDismiss, children, ...props }: Props): ReactNode {
  return (
    <div className="toast" role={isError ? 'alert' : 'status'} aria-atomic={false} {...props}>
      <span className="toast-icon">{icon}</span>
      <div className="toast-body">{children}</div>
      {onDismiss && <IconButton icon={X} label="Dismiss" onMouseDown={keepFocus} onClick={onDismiss} />}
    </div>
  );
}
