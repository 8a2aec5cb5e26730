import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { isDesktop } from '../engine.ts';
import { changeSettings } from '../settings/settings.ts';
import { isMac } from '../shell/shortcuts.ts';
import { Field } from '../ui/Field.tsx';
import { Switch } from '../ui/Switch.tsx';

const isLinux = navigator.userAgent.includes('Linux');

export function WritingFields({ settings }: { settings: Settings }): ReactNode {
  const { sendKey = 'enter', spellCheck = true, downloadDictionaries = false } = settings;
  return (
    <>
      <Field label="Send with" hint={`${sendKey === 'enter' ? 'Shift+Enter' : 'Enter'} starts a new line.`}>
        {(props) => (
          <select
            {...props}
            value={sendKey}
            onChange={({ target }) => changeSettings(() => ({ sendKey: target.value as Settings['sendKey'] }))}
          >
            <option value="enter">Enter</option>
            <option value="ctrl-enter">{isMac ? '⌘Enter' : 'Ctrl+Enter'}</option>
          </select>
        )}
      </Field>
      <div>
        <Switch
          label="Check spelling"
          isOn={spellCheck}
          onToggle={() => changeSettings(() => ({ spellCheck: !spellCheck }))}
        />
        <p className="hint">
          {isDesktop ? 'What you type is checked on this computer.' : 'Your browser does the checking.'}
        </p>
      </div>
      {isDesktop && !isMac && spellCheck && (
        <div>
          <Switch
            label="Download dictionaries"
            isOn={downloadDictionaries}
            onToggle={() => changeSettings(() => ({ downloadDictionaries: !downloadDictionaries }))}
          />
          <p className="hint">
            {isLinux ? 'Spelling cannot be checked on Linux without them.' : 'For languages that Windows cannot check.'}{' '}
            They come once from Google (gvt1.com), which sees your address and languages, but nothing that you type.
          </p>
        </div>
      )}
    </>
  );
}
