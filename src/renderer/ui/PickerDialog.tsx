import { Dialog as Base } from '@base-ui/react/dialog';
import type { ReactNode } from 'react';
import './dialog.css';
import './picker.css';

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** The frame for a Picker: no heading, a steady height, and a click outside closes it. */
export function PickerDialog({ title, onClose, children }: Props): ReactNode {
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="dialog-backdrop" />
        <Base.Popup className="dialog picker" aria-label={title}>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
