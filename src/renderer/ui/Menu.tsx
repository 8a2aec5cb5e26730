import { Menu as Base } from '@base-ui/react/menu';
import { Fragment, type ReactNode } from 'react';
import type { PopupProps } from './popup.ts';
import './popup.css';

export interface MenuItem {
  label: string;
  hint?: string;
  isDisabled?: boolean;
  /** A line goes above it, unless it is first. */
  startsGroup?: boolean;
  run: () => void;
}

export function Menu({ label, items, anchor, onClose }: PopupProps & { label: string; items: MenuItem[] }): ReactNode {
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal role="region" aria-label="Open menu">
        <Base.Positioner anchor={anchor} align="end" sideOffset={4}>
          <Base.Popup className="popup" aria-label={label} finalFocus={() => anchor}>
            {items.map((item, index) => (
              <Fragment key={item.label}>
                {item.startsGroup && index > 0 && <Base.Separator className="popup-separator" />}
                <Base.Item className="popup-item" disabled={item.isDisabled} onClick={item.run}>
                  {item.label}
                  <span className="popup-hint" aria-hidden>
                    {item.hint}
                  </span>
                </Base.Item>
              </Fragment>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
