import { app, session } from 'electron';
import type { Client } from '../../../shared/contract/index.ts';
import type { Settings } from '../../../shared/settings.ts';
import { PAGE_URL } from './scheme.ts';

const GOOGLE_DICTIONARIES = 'https://redirector.gvt1.com/edgedl/chrome/dict/';

/** Keeps the spell checker as the settings have it. */
export async function followSpelling(engine: Client): Promise<void> {
  for await (const { type } of await engine.events()) {
    if (type === 'reset' || type === 'settings') apply((await engine.settings.get()).settings);
  }
}

/** macOS and Windows have checkers of their own. Linux has only Chromium's, which needs a download. */
function apply({ spellCheck = true, downloadDictionaries = false }: Settings): void {
  const { defaultSession } = session;
  const isOn = spellCheck && (downloadDictionaries || process.platform !== 'linux');
  // For a language that Windows lacks, Chromium downloads too. Our own scheme leads to no host.
  defaultSession.setSpellCheckerDictionaryDownloadURL(downloadDictionaries ? GOOGLE_DICTIONARIES : PAGE_URL);
  defaultSession.setSpellCheckerLanguages(isOn ? systemLanguages() : []);
  defaultSession.setSpellCheckerEnabled(isOn);
}

function systemLanguages(): string[] {
  const available = session.defaultSession.availableSpellCheckerLanguages;
  const found = [...app.getPreferredSystemLanguages(), app.getLocale()].flatMap(
    (tag) => [tag, tag.split('-')[0] ?? tag].find((language) => available.includes(language)) ?? [],
  );
  return [...new Set(found)];
}
