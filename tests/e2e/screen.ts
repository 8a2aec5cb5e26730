import { type Page, expect } from '@playwright/test';

/** A window's parts by their public names, and the steps that most specs share. */
export function screenOf(page: Page) {
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  const transcript = page.getByRole('log', { name: 'Transcript' });
  const dialog = page.getByRole('dialog');

  async function send(text: string) {
    await composer.fill(text);
    await composer.press('Enter');
  }

  return {
    page,
    button,
    composer,
    transcript,
    dialog,
    toasts: page.getByRole('region', { name: 'Notifications' }),
    showCompacted: page.getByRole('switch', { name: 'Show compacted messages' }),
    link: (name: string) => page.getByRole('link', { name, exact: true }),
    send,
    /** Sends, and waits until the simulator's reply is complete. */
    async say(text: string, reply = `You said: ${text}`) {
      await send(text);
      await expect(transcript).toContainText(reply);
      await expect(button('Send')).toBeVisible();
    },
    async addKey(key: string, baseUrl = '') {
      await page.getByLabel('API key', { exact: true }).fill(key);
      await page.getByLabel('Base URL').fill(baseUrl);
      await button('Continue').click();
    },
    async openSettings(section: string) {
      await button('Settings').click();
      await dialog.getByRole('tab', { name: section }).click();
    },
    async closeDialog() {
      await page.keyboard.press('Escape');
      await expect(dialog).toBeHidden();
    },
  };
}
