import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { isDesktop } from '../engine.ts';
import { SelectSetting } from '../settings/SelectSetting.tsx';
import { changeSettings } from '../settings/settings.ts';
import { SwitchSetting } from '../settings/SwitchSetting.tsx';
import { isMac } from '../shell/shortcuts.ts';

const DICTIONARY_NEED = navigator.userAgent.includes('Linux')
  ? 'Spelling cannot be checked on Linux without them.'
  : 'For languages that Windows cannot check.';

export function WritingFields({ settings }: { settings: Settings }): ReactNode {
  const { sendKey = 'enter', spellCheck = true, downloadDictionaries = false } = settings;
  return (
    <>
      <SelectSetting
        label="Send with"
        hint={`${sendKey === 'enter' ? 'Shift+Enter' : 'Enter'} starts a new line.`}
        options={{ enter: 'Enter', 'ctrl-enter': isMac ? '⌘Enter' : 'Ctrl+Enter' }}
        value={sendKey}
        onSave={(key) => changeSettings(() => ({ sendKey: key }))}
      />
      <SwitchSetting
        label="Check spelling"
        hint={isDesktop ? 'What you type is checked on this computer.' : 'Your browser does the checking.'}
        isOn={spellCheck}
        onSave={(isOn) => changeSettings(() => ({ spellCheck: isOn }))}
      />
      {isDesktop && !isMac && spellCheck && (
        <SwitchSetting
          label="Download dictionaries"
          hint={`${DICTIONARY_NEED} They come once from Google (gvt1.com), which sees your address and languages, but nothing that you type.`}
          isOn={downloadDictionaries}
          onSave={(isOn) => changeSettings(() => ({ downloadDictionaries: isOn }))}
        />
      )}
    </>
  );
}
