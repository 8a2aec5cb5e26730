import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type LaunchOptions, chromium } from '@playwright/test';

export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** The Chromium or Chrome for the UI tests. */
export function findBrowser(): string | undefined {
  return [
    process.env.PLEAT_TEST_BROWSER,
    chromium.executablePath(),
    ...['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser'].map(findOnPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    `${process.env.PROGRAMFILES}\\Google\\Chrome\\Application\\chrome.exe`,
  ].find((path) => path && existsSync(path));
}

/** Even headless, each new window would load the address bar's popups, which costs as much as loading Pleat. */
export function launchOptions(): LaunchOptions {
  const args = ['--disable-gpu', '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup'];
  return { executablePath: findBrowser(), args };
}
