export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** In percent. */
export const ZOOM_STEPS = [50, 67, 80, 90, 100, 110, 125, 150, 175, 200];
export const ZOOM_RANGE = { least: 50, most: 200 };

export interface Appearance {
  theme: Theme;
  zoom: number;
}

/** Hosts need this before the first paint, and so before the schema's library has loaded. */
export function appearanceOf({ theme, zoom }: { theme?: unknown; zoom?: unknown }): Appearance {
  return {
    theme: THEMES.find((known) => known === theme) ?? 'system',
    zoom: typeof zoom === 'number' && zoom >= ZOOM_RANGE.least && zoom <= ZOOM_RANGE.most ? zoom : 100,
  };
}
