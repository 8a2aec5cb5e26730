import type { Appearance } from './appearance.ts';
import type { CommandId } from './commands.ts';

/**
 * How the renderer reaches its host.
 *
 * Desktop: the page posts `CONNECT` to its own window with one end of a MessageChannel, and the preload hands
 * that port to the main process. Web: the page opens a WebSocket at `RPC_PATH?token=…`, with the token of its own URL.
 */
export const CONNECT = 'pleat:connect';
export const RPC_PATH = '/rpc';
export const DESKTOP_SCHEME = 'pleat';

/**
 * Web only: an export is at `DOWNLOADS_PATH` + its id. Browsers note a download's address on the saved file, so in place
 * of the token it carries one that opens nothing else: the SHA-256 of the token and the id, in base64.
 */
export const DOWNLOADS_PATH = '/downloads/';

/** Desktop only: posted to the page's window when a native menu item is chosen. */
export interface CommandMessage {
  type: 'pleat:command';
  command: CommandId;
}

/** Desktop only: the page posts this to its own window so that the native menu shows the truth. */
export interface MenuMessage {
  type: 'pleat:menu';
  disabled: CommandId[];
  checked: CommandId[];
}

/** Desktop only: posted to the page's window when the context menu asks for the selection to be quoted. */
export interface QuoteMessage {
  type: 'pleat:quote';
}

/** Desktop only: the page posts this to its own window so that the frame and the zoom follow the settings. */
export interface AppearanceMessage extends Appearance {
  type: 'pleat:appearance';
}

/** Desktop only: posted to the page's window before it is closed or reloaded, which waits for the answer. */
export interface SaveMessage {
  type: 'pleat:save';
}

/** Desktop only: the page's answer, posted to its own window. */
export interface SavedMessage {
  type: 'pleat:saved';
  isSaved: boolean;
  hasUnsentEdit: boolean;
}

/** Desktop only: the name on `window` of what the preload offers. */
export const DESKTOP_BRIDGE = 'pleatDesktop';
export interface DesktopBridge {
  /** Empty for a file that is not on disk. */
  pathOf(file: File): string;
}
