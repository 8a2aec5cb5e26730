import { ipcMain } from 'electron';
import { CONNECT } from '../../../shared/bridge.ts';
import type { DesktopEngine } from './desktop-engine.ts';
import { isFromOurPage } from './security.ts';

/** A port holds its messages until it is started, so a page may call before the engine has loaded. */
export function acceptPorts(starting: Promise<DesktopEngine>): void {
  ipcMain.on(CONNECT, (event) => {
    const [port] = event.ports;
    if (!port || !isFromOurPage(event)) return;
    starting.then(
      (engine) => engine.serve(port),
      () => port.close(),
    );
  });
}
