import { defineConfig } from '@playwright/test';
import { launchOptions } from './build/browser.ts';
import type { HostOption } from './tests/e2e/fixtures.ts';

/** A spec runs on both hosts, unless its name begins with `desktop`, `web-host`, `cli` or `package`. */
export default defineConfig<HostOption>({
  testDir: 'tests/e2e',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: [['list'], ['json', { outputFile: 'test-results/playwright.json' }]],
  outputDir: 'test-results/playwright',
  timeout: 45_000,
  expect: { timeout: 10_000 },
  use: { launchOptions: launchOptions() },
  projects: [
    { name: 'web', use: { host: 'web' }, testIgnore: /[/\\](desktop|package)[^/\\]*\.spec\.ts$/ },
    { name: 'electron', use: { host: 'electron' }, testIgnore: /[/\\](web-host|cli|package)[^/\\]*\.spec\.ts$/ },
  ],
});
