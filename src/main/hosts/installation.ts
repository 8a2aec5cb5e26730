import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** The package's root, as seen from the bundle in `out/main`. */
export const APP_FOLDER = resolve(import.meta.dirname, '../..');
export const RENDERER_FOLDER = join(APP_FOLDER, 'out/renderer');

/** The same for every host, so that the app and the command see the same conversations. */
export function findDataFolder(): string {
  const { PLEAT_DATA_DIR, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (PLEAT_DATA_DIR) return resolve(PLEAT_DATA_DIR);
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Pleat');
  if (process.platform === 'win32') return join(APPDATA || join(homedir(), 'AppData/Roaming'), 'Pleat');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'Pleat');
}

/** Appended to the address of the first page, to open the conversation that PLEAT_OPEN names. */
export const FIRST_ROUTE = process.env.PLEAT_OPEN ? `#/c/${encodeURIComponent(process.env.PLEAT_OPEN)}` : '';
