import { focusComposer } from '../composer/focus.ts';

const CONTROL = 'button:enabled, a[href]';

/** In reading order: each part of the window, then where the focus lands in it, the best place first. */
const REGIONS: [region: string, ...landings: string[]][] = [
  ['.banner', CONTROL],
  ['.sidebar', '.sidebar-list [tabindex="0"]', CONTROL],
  ['.header', CONTROL],
  ['.transcript', '[role="log"]'],
  ['.toasts', '.toast:last-child .toast-body .button', CONTROL],
  ['.composer', 'textarea'],
  ['.panel', '[role="tab"][aria-selected="true"]'],
];

/** What takes the focus over from a control that goes from inside it. */
const HEIRS = '[role="log"], [role="tabpanel"], [role="dialog"]';
/** Time for a menu, a dialog or a list to hand the focus on by itself. */
const GRACE_MS = 50;

export function stepRegion(by: 1 | -1): void {
  const present = REGIONS.flatMap(([region, ...landings]) => {
    const found = landings.map((landing) => document.querySelector<HTMLElement>(`${region} :is(${landing})`));
    const landing = found.find((element) => element?.checkVisibility());
    return landing ? [{ region, landing }] : [];
  });
  const index = present.findIndex(({ region }) => document.activeElement?.closest(region));
  present.at((index < 0 ? Math.min(by, 0) : index + by) % present.length)?.landing.focus();
}

/** A browser drops the focus when its control is removed or disabled. This puts it down nearby, or in the composer. */
export function rescueFocus(): void {
  let holder: Element | null = null;
  let heir: HTMLElement | null | undefined;

  const isLost = (): boolean =>
    holder !== null &&
    (!holder.isConnected || holder.matches(':disabled, [hidden] *')) &&
    (document.activeElement === holder || document.activeElement === document.body);

  function rescue(): void {
    if (!isLost()) return;
    holder = null;
    if (heir?.isConnected) heir.focus({ preventScroll: true });
    else focusComposer();
  }

  addEventListener('focusin', ({ target }) => {
    holder = target as Element;
    heir = holder.parentElement?.closest<HTMLElement>(HEIRS);
  });
  // Whoever clicks on plain text has given the focus up.
  addEventListener('pointerdown', ({ target }) => {
    if (!(target as Element).closest('button')) holder = null;
  });
  new MutationObserver(() => isLost() && setTimeout(rescue, GRACE_MS)).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled', 'hidden'],
  });
}
