#!/usr/bin/env node
// The `pleat` command. It starts on Node 20, where SQLite's addon would crash, and hands over to the Node it came with.

if (Number.parseInt(process.versions.node) >= 24) {
  await import('../out/main/cli.js');
} else {
  const { fork } = await import('node:child_process');
  const { findNode } = await import('./bundled-node.js');
  const command = fork(new URL('../out/main/cli.js', import.meta.url), process.argv.slice(2), { execPath: findNode() });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => command.kill(signal));
  command.on('error', () => {
    console.error('pleat: The Node that Pleat comes with is missing. Run "npm rebuild node", or use Node 24.');
    process.exit(1);
  });
  command.on('exit', (code) => process.exit(code ?? 1));
}
