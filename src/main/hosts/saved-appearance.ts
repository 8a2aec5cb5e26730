import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Appearance, appearanceOf } from '../../shared/appearance.ts';

/** For the first paint only. The engine reports a malformed file, and the page then has the last word. */
export function savedAppearance(dataFolder: string): Appearance {
  try {
    const text = new TextDecoder().decode(readFileSync(join(dataFolder, 'settings.json')));
    return appearanceOf(JSON.parse(text) as object);
  } catch {
    return appearanceOf({});
  }
}
