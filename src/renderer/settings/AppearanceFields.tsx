import type { ReactNode } from 'react';
import { THEMES, type Theme, ZOOM_STEPS, appearanceOf } from '../../shared/appearance.ts';
import type { Settings } from '../../shared/settings.ts';
import { isDesktop } from '../engine.ts';
import { setTheme, setZoom } from '../shell/appearance.ts';
import { shortcutLabel } from '../shell/shortcuts.ts';
import { SelectSetting } from './SelectSetting.tsx';
import './appearance.css';

const THEME_NAMES: Record<Theme, string> = { system: 'System', light: 'Light', dark: 'Dark' };

export function AppearanceFields({ settings }: { settings: Settings }): ReactNode {
  const { theme, zoom } = appearanceOf(settings);
  return (
    <>
      <div className="themes" role="radiogroup" aria-label="Theme">
        <span aria-hidden>Theme</span>
        {THEMES.map((name) => (
          <label key={name}>
            <span className="theme-preview">
              {(name === 'system' ? ['light', 'dark'] : [name]).map((shown) => (
                <span key={shown} data-theme={shown} />
              ))}
            </span>
            <input type="radio" name="theme" checked={name === theme} onChange={() => setTheme(name)} />
            {THEME_NAMES[name]}
          </label>
        ))}
      </div>
      <SelectSetting
        label="Zoom"
        hint={
          isDesktop
            ? `The size of everything in the window. Also ${shortcutLabel('zoom-in')} and ${shortcutLabel('zoom-out')}.`
            : 'For the desktop app. Here, use your browser’s zoom.'
        }
        options={Object.fromEntries([...ZOOM_STEPS, zoom].map((step) => [step, `${step}%`]))}
        value={String(zoom)}
        disabled={!isDesktop}
        onSave={(percent) => setZoom(Number(percent))}
      />
    </>
  );
}
