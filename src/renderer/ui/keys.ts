import type { KeyboardEvent, MouseEvent } from 'react';

/** Safari ends a composition before its last keydown, which only this key code gives away. */
const IME_KEY_CODE = 229;

/** Whether this key was pressed without Shift, and was meant for the page and not for an input method. */
export function isKey(event: KeyboardEvent, key: string): boolean {
  return event.key === key && !event.shiftKey && !event.nativeEvent.isComposing && event.keyCode !== IME_KEY_CODE;
}

/** As `onMouseDown`, it lets a button be clicked while the caret stays where the user is typing. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}
