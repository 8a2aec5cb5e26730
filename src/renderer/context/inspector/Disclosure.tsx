import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  summary: ReactNode;
  isOpenAtFirst?: boolean;
  /** Mounted only while open, so what is closed loads nothing. */
  children: ReactNode;
}

export function Disclosure({ summary, isOpenAtFirst = false, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  return (
    <li>
      <button type="button" className="inspector-row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {summary}
        <ChevronRight size={13} />
      </button>
      {isOpen && children}
    </li>
  );
}
