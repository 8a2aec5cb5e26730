import type { KeyboardEvent, MouseEvent } from 'react';

/** Safari ends a composition before its last keydown, which only this key code gives away. */
const IME_KEY_CODE = 229;

/** Keeps the keys that an input method takes from every handler in the page, and from submitting a form. */
export function shieldInputMethods(): void {
  addEventListener(
    'keydown',
    (event) => {
      if (!event.isComposing && event.keyCode !== IME_KEY_CODE) return;
      event.stopImmediatePropagation();
      if (!event.isComposing && event.key === 'Enter') event.preventDefault();
    },
    { capture: true },
  );
}

/** Whether this key was pressed without Shift. */
export function isKey(event: KeyboardEvent, key: string): boolean {
  return event.key === key && !event.shiftKey;
}

/** As `onMouseDown`, it lets a button be clicked while the caret stays where the user is typing. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}
