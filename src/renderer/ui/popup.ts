import { type ComponentProps, useState } from 'react';

export interface PopupProps {
  anchor: HTMLElement;
  onClose: () => void;
}

/** Ties a button to a popup whose code need not be loaded until the button is pressed. */
export function usePopup(kind: 'menu' | 'dialog'): [trigger: ComponentProps<'button'>, popup: PopupProps | null] {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return [
    { 'aria-haspopup': kind, 'aria-expanded': anchor !== null, onClick: (event) => setAnchor(event.currentTarget) },
    anchor && { anchor, onClose: () => setAnchor(null) },
  ];
}
