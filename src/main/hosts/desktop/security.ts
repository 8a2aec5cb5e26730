import { type IpcMainEvent, type WebContents, app, session, shell } from 'electron';
import { PAGE_URL } from './scheme.ts';

const EXTERNAL_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);
const PERMISSIONS = new Set(['clipboard-sanitized-write', 'notifications']);

export function isFromOurPage({ sender, senderFrame }: IpcMainEvent): boolean {
  return senderFrame === sender.mainFrame && senderFrame.url.startsWith(PAGE_URL);
}

export function hardenSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_contents, permission) => PERMISSIONS.has(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) => grant(PERMISSIONS.has(permission)));
  // With a language set, Chromium downloads its dictionary from Google. `followSpelling` sets one when it may.
  defaultSession.setSpellCheckerDictionaryDownloadURL(PAGE_URL);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
  app.on('web-contents-created', (_event, contents) => confine(contents));
}

function confine(contents: WebContents): void {
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url.split('#')[0] === PAGE_URL;
    if (isReload) return;
    event.preventDefault();
    if (event.isMainFrame) openOutside(event.url);
  });
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: 'deny' };
  });
}

function openOutside(address: string): void {
  const url = URL.parse(address);
  if (url && EXTERNAL_PROTOCOLS.has(url.protocol)) shell.openExternal(url.href).catch(console.error);
}
