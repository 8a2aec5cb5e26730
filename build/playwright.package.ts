import { defineConfig } from '@playwright/test';

/** Apart from `npm test`, because installing and packaging need the registry. */
export default defineConfig({
  testDir: '../tests/e2e',
  testMatch: 'package-*.spec.ts',
  // The command's specs speak of Unix paths and signals.
  testIgnore: process.platform === 'win32' ? 'package-command.spec.ts' : [],
  // Both may rebuild `out`.
  workers: 1,
  outputDir: '../test-results/package',
  reporter: 'list',
  timeout: 600_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000 },
});
