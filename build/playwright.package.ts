import { defineConfig } from '@playwright/test';

/** Apart from `npm test`, because installing the tarball needs the registry. */
export default defineConfig({
  testDir: '../tests/e2e',
  testMatch: 'package.spec.ts',
  outputDir: '../test-results/package',
  reporter: 'list',
  timeout: 300_000,
});
