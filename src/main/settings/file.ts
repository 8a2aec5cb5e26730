import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromProblem, messageOf } from '../../shared/errors.ts';
import { type Settings, type SettingsState, settingsSchema } from '../../shared/settings.ts';
import { parseJson, stampOf, writeJson } from './json.ts';

/** `settings.json`, which people also edit by hand, so each use looks whether it has changed. */
export class SettingsFile {
  readonly #onChange: () => void;
  #state: SettingsState;
  #stamp = '';

  constructor(dataFolder: string, onChange: () => void) {
    this.#state = { settings: {}, path: join(dataFolder, 'settings.json'), problem: null };
    this.#onChange = onChange;
  }

  /** While the file is malformed, the settings are the last good ones. */
  read(): SettingsState {
    const { path } = this.#state;
    const stamp = stampOf(path);
    if (stamp === this.#stamp) return this.#state;
    this.#stamp = stamp;
    try {
      this.#state = { settings: stamp ? parseJson(readFileSync(path), settingsSchema, {}) : {}, path, problem: null };
    } catch (error) {
      const message = `settings.json has a mistake, so it is not in use. Correct it or delete it: ${path}`;
      this.#state = { ...this.#state, problem: { code: 'settings', message, detail: messageOf(error) } };
    }
    this.#onChange();
    return this.#state;
  }

  get current(): Settings {
    return this.read().settings;
  }

  save(settings: Settings): void {
    const { path, problem } = this.read();
    if (problem) throw fromProblem(problem);
    writeJson(path, settings);
    this.read();
  }
}
