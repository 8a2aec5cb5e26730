import { create } from 'zustand';
import type { Settings, SettingsState } from '../../shared/settings.ts';
import { engine, reloadOn, useConnection } from '../engine.ts';
import { report } from '../ui/notices.ts';

export const useSettings = create<SettingsState | null>(() => null);

let changes = 0;

export function followSettings(): void {
  reloadOn('settings', load);
  // The user may be back from editing the file.
  addEventListener('focus', () => useConnection.getState().isLost || load());
}

/** The change shows at once, so that a second one made before the first is saved builds on it. */
export function changeSettings(change: (settings: Settings) => Settings): void {
  const state = useSettings.getState();
  if (!state) return;
  const settings = { ...state.settings, ...change(state.settings) };
  changes++;
  useSettings.setState({ settings });
  engine.settings.save(settings).catch((error: unknown) => {
    report(error);
    load();
  });
}

/** An answer that a change has overtaken is dropped: saving that change leads to another load. */
function load(): void {
  const changesBefore = changes;
  engine.settings.get().then((state) => changes === changesBefore && useSettings.setState(state, true), report);
}
