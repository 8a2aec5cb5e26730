import { defineConfig } from 'vitest/config';

// These files do not end in .test.ts, so that no other run can pick them up and spend money.
export default defineConfig({
  test: { root: import.meta.dirname, include: ['*.hosted.ts'], testTimeout: 10 * 60_000 },
});
