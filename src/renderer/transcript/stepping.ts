import type { KeyboardEvent } from 'react';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/**
 * Alt with an arrow moves the focus by whole rows, past their buttons. Tab enters at the last row in view, where the
 * browser would go to the oldest button that is loaded.
 */
export function stepThroughRows(event: KeyboardEvent<HTMLElement>): void {
  const { currentTarget: scroller, key, altKey, shiftKey } = event;
  const target = event.target as HTMLElement;
  const step = altKey && !target.matches('textarea') ? STEPS[key] : undefined;
  const isEntering = target === scroller && key === 'Tab' && !shiftKey;
  // React also brings the keys of menus that were opened from a row.
  if (!(step || isEntering) || !scroller.contains(target)) return;

  const view = scroller.getBoundingClientRect();
  const rows = [...scroller.querySelectorAll<HTMLElement>('[data-depth]')];
  const index = rows.findIndex((row) => row.contains(target));
  const row =
    step && index >= 0 ? rows[index + step] : rows.findLast((other) => other.getBoundingClientRect().top < view.bottom);
  if (!row) return;
  event.preventDefault();
  // Only for as long as it has the focus, so that a click on a row still gives the focus to the transcript.
  row.tabIndex = -1;
  row.addEventListener('blur', () => document.hasFocus() && row.removeAttribute('tabindex'), { once: true });
  row.focus({ preventScroll: true });
  if (index >= 0) row.scrollIntoView({ block: row.offsetHeight > view.height ? 'start' : 'nearest' });
}
