import type { KeyboardEvent } from 'react';
import { useSettings } from '../settings/settings.ts';
import { isKey } from '../ui/keys.ts';

/** Ctrl+Enter and ⌘Enter always send. Enter alone does unless the user keeps it for new lines. */
export function isSendKey(event: KeyboardEvent): boolean {
  const needsModifier = useSettings.getState()?.settings.sendKey === 'ctrl-enter';
  return isKey(event, 'Enter') && (!needsModifier || event.ctrlKey || event.metaKey);
}

export function useIsSpellChecked(): boolean {
  return useSettings((state) => state?.settings.spellCheck ?? true);
}
