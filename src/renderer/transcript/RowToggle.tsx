import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  /** Undefined for a row that never opens. */
  isOpen: boolean | undefined;
  canOpen: boolean;
  onToggle: () => void;
  children: ReactNode;
}

/** The one line that reasoning, a tool call or an imported step shows while it is closed. */
export function RowToggle({ isOpen, canOpen, onToggle, children }: Props): ReactNode {
  return (
    <button type="button" className="entry-disclosure" aria-expanded={isOpen} disabled={!canOpen} onClick={onToggle}>
      {children}
      {canOpen && <ChevronRight size={14} />}
    </button>
  );
}
