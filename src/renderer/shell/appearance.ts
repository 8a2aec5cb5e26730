import { type Appearance, type Theme, ZOOM_STEPS, appearanceOf } from '../../shared/appearance.ts';
import type { AppearanceMessage } from '../../shared/bridge.ts';
import { isDesktop } from '../engine.ts';
import { changeSettings, useSettings } from '../settings/settings.ts';

/** Until the settings are in, the page keeps what its host gave it. */
export function followAppearance(): void {
  useSettings.subscribe(() => {
    const message: AppearanceMessage = { type: 'pleat:appearance', ...currentAppearance() };
    document.documentElement.dataset.theme = message.theme;
    if (isDesktop) window.postMessage(message, '*');
  });
}

export function currentAppearance(): Appearance {
  return appearanceOf(useSettings.getState()?.settings ?? {});
}

export function setTheme(theme: Theme): void {
  changeSettings(() => ({ theme }));
}

export function setZoom(zoom: number): void {
  changeSettings(() => ({ zoom }));
}

export function stepZoom(direction: 'in' | 'out'): void {
  const { zoom } = currentAppearance();
  const next = direction === 'in' ? ZOOM_STEPS.find((step) => step > zoom) : ZOOM_STEPS.findLast((step) => step < zoom);
  if (next) setZoom(next);
}
