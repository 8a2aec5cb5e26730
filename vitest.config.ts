import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/{unit,engine,formats}/**/*.test.ts', 'tests/hosted/simulated.test.ts'],
    testTimeout: 60_000,
    // No test keeps state in a module, and loading the SDK and the tokenizer once saves most of the run.
    isolate: false,
    // The default leaves a core free, which on two cores is half.
    maxWorkers: '100%',
    // Node strips types with WebAssembly, and V8 can crash when it frees that code while another thread runs it.
    execArgv: ['--no-wasm-code-gc'],
  },
});
