import { app, session } from 'electron';
import type { Client } from '../../../shared/contract/index.ts';
import { PAGE_URL } from './scheme.ts';

const GOOGLE_DICTIONARIES = 'https://redirector.gvt1.com/edgedl/chrome/dict/';

/** Keeps the spell checker as the settings have it. */
export async function followSpelling(engine: Client): Promise<void> {
  let applied = '';
  for await (const { type } of await engine.events()) {
    if (type !== 'reset' && type !== 'settings') continue;
    const { spellCheck = true, downloadDictionaries = false } = (await engine.settings.get()).settings;
    const wanted = `${spellCheck} ${downloadDictionaries}`;
    if (wanted !== applied) apply(spellCheck, downloadDictionaries);
    applied = wanted;
  }
}

/** macOS and Windows have checkers of their own. Linux has only Chromium's, which needs a download. */
function apply(spellCheck: boolean, downloadDictionaries: boolean): void {
  const { defaultSession } = session;
  const isOn = spellCheck && (downloadDictionaries || process.platform !== 'linux');
  // For a language that Windows lacks, Chromium downloads too. Our own scheme leads to no host.
  defaultSession.setSpellCheckerDictionaryDownloadURL(downloadDictionaries ? GOOGLE_DICTIONARIES : PAGE_URL);
  // It tries a download only when the list changes.
  defaultSession.setSpellCheckerLanguages([]);
  if (isOn) defaultSession.setSpellCheckerLanguages(systemLanguages());
  defaultSession.setSpellCheckerEnabled(isOn);
}

function systemLanguages(): string[] {
  const available = session.defaultSession.availableSpellCheckerLanguages;
  const found = [...app.getPreferredSystemLanguages(), app.getLocale()].flatMap(
    (tag) => [tag, tag.split('-')[0] ?? tag].find((language) => available.includes(language)) ?? [],
  );
  // Systems list "en" after "en-GB", where it would let every American spelling pass.
  return [...new Set(found)].filter((language) => !found.some((other) => other.startsWith(`${language}-`)));
}
