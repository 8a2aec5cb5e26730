import { _electron, expect } from '@playwright/test';
import { ELECTRON_FLAGS } from '../../../src/main/hosts/cli/electron-binary.ts';
import { type Launch, ROOT, type RunningHost, end } from './host.ts';

const OPENED = 'opened outside: ';

export async function launchElectron(launch: Launch, flags: string[] = []): Promise<RunningHost> {
  const app = await _electron.launch({ args: [...ELECTRON_FLAGS, ...flags, '--disable-gpu', ROOT], env: launch.env });
  const child = app.process();
  child.stderr?.on('data', (text) => launch.onOutput(String(text)));
  launch.watch(app.context());
  app.on('console', (message) => {
    if (message.text().startsWith(OPENED)) launch.onOpenUrl(message.text().slice(OPENED.length));
  });
  const page = await app.firstWindow();
  // A heading shows that the engine has loaded. An earlier `evaluate` can interrupt Node as it loads the lazy global
  // `performance`, read it half made, and leave it undefined for good.
  await page.locator('h1').first().waitFor({ state: 'attached' });
  // The screen's own pointer would end a spec's hover whenever another worker's window opens or closes under it.
  await app.evaluate((electron) => {
    for (const window of electron.BrowserWindow.getAllWindows()) window.setIgnoreMouseEvents(true);
    electron.app.on('browser-window-created', (_event, window) => window.setIgnoreMouseEvents(true));
  });
  // The one stand-in: a test must not open the developer's browser.
  await app.evaluate(({ shell }, prefix) => {
    shell.openExternal = async (url) => console.log(prefix + url);
  }, OPENED);

  return {
    page,
    app,
    process: child,
    async command(id, target) {
      const window = await app.browserWindow(target);
      const choose = () =>
        app.evaluate(
          ({ Menu }, chosen) => {
            const item = Menu.getApplicationMenu()!.getMenuItemById(chosen.id)!;
            const { enabled } = item;
            if (enabled) item.click(undefined, chosen.window, chosen.window.webContents);
            return enabled;
          },
          { id, window },
        );
      await expect.poll(choose, `the menu item "${id}" is enabled`).toBe(true);
    },
    async newWindow() {
      const opening = app.waitForEvent('window');
      await app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('new-window')!.click());
      const opened = await opening;
      await opened.waitForURL(/^pleat:/);
      return opened;
    },
    setViewport: (target, width, height) => target.setViewportSize({ width, height }),
    quit: () => app.close(),
    kill: () => end(child, 'SIGKILL'),
  };
}
