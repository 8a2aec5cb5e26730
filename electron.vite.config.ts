import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { notices } from './build/notices.ts';

const DEV_PORT = 5183;

export default defineConfig({
  main: {
    plugins: [notices()],
    build: {
      target: 'node20',
      minify: true,
      reportCompressedSize: false,
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          desktop: 'src/main/hosts/desktop/main.ts',
          cli: 'src/main/hosts/cli/main.ts',
          worker: 'src/main/workers/worker.ts',
        },
        // The last two are optional accelerators that `ws` does without.
        external: ['better-sqlite3', 'keytar', 'bufferutil', 'utf-8-validate'],
        // One flat folder, so that any chunk finds the renderer and the preload at the same relative path.
        output: { format: 'es', chunkFileNames: '[name]-[hash].js', keepNames: true },
      },
    },
  },
  preload: {
    plugins: [notices()],
    build: {
      externalizeDeps: false,
      reportCompressedSize: false,
      // A sandboxed preload must be one CommonJS file.
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } },
    },
  },
  renderer: {
    plugins: [react(), notices()],
    worker: { format: 'es', plugins: () => [notices()] },
    server: { port: DEV_PORT, strictPort: true, hmr: { protocol: 'ws', host: 'localhost', clientPort: DEV_PORT } },
    build: { target: 'chrome130', minify: true, reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
  },
});
