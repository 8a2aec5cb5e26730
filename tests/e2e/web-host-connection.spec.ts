import type { WebSocketRoute } from '@playwright/test';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a lost connection is shown and mended, and what was typed meanwhile is kept', async ({ pleat }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const banner = page.getByRole('note').filter({ hasText: 'Not connected' });
  let socket: WebSocketRoute | undefined;
  let isDown = false;
  await page.routeWebSocket(/\/rpc/, async (route) => {
    socket = route;
    if (isDown) await route.close();
    else route.connectToServer();
  });
  await page.reload();
  await screen.say('Hello');

  isDown = true;
  await socket!.close();
  await expect(banner).toBeVisible();
  await screen.send('Still there?');
  await expect(screen.toasts).toContainText('cannot reach Pleat');
  await expect(screen.composer).toHaveValue('Still there?');

  isDown = false;
  await expect(banner).toBeHidden();
  await page.reload();
  await expect(screen.composer).toHaveValue('Still there?');
  await screen.say('Yes');
});
