import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './IconButton.tsx';
import './dialog.css';

interface Props {
  title: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** A click outside leaves it open, so that a slip loses nothing typed. */
export function Dialog({ title, className = '', onClose, children }: Props): ReactNode {
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="dialog-backdrop" />
        <Base.Popup className={`dialog ${className}`}>
          <Base.Title className="dialog-title">{title}</Base.Title>
          {children}
          <IconButton className="dialog-close" icon={X} label="Close" onClick={onClose} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
