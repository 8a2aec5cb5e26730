import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  test: { include: ['tests/faults/*.test.ts'], testTimeout: 150_000, isolate: false, execArgv: base.test.execArgv },
});
