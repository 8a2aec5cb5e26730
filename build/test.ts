// `npm test`: the unit and engine tests, then the UI specs on both hosts. With --package, the packages' specs.
import { spawnSync } from 'node:child_process';
import { findElectron, hasDisplay } from '../src/main/hosts/cli/electron-binary.ts';
import { findBrowser, findOnPath } from './browser.ts';

const PLAYWRIGHT = 'node node_modules/@playwright/test/cli.js';

function succeeds(command: string): boolean {
  return spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
}

function obtainBrowser(): boolean {
  if (findBrowser()) return true;
  console.error('There is no Chromium or Chrome here. Getting one…');
  const canUseApt = process.getuid?.() === 0 && findOnPath('apt-get') !== undefined;
  const installWithApt =
    'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-liberation';
  if (canUseApt && succeeds(installWithApt) && findBrowser()) return true;
  if (succeeds(`${PLAYWRIGHT} install chromium --no-shell`)) return true;
  console.error('The UI tests need Chromium or Chrome. Install one, or name it in PLEAT_TEST_BROWSER.');
  return false;
}

function runSpecs(flags = ''): boolean {
  const needsXvfb = !hasDisplay() && findOnPath('xvfb-run');
  return succeeds(`${needsXvfb ? 'xvfb-run -a -s "-screen 0 1600x1200x24" ' : ''}${PLAYWRIGHT} test ${flags}`);
}

function runUiTests(): boolean {
  if (!findElectron()) console.error('The Electron specs will be skipped. "npx install-electron" gets its binary.');
  return runSpecs();
}

const results = process.argv.includes('--package')
  ? [runSpecs('--config build/playwright.package.ts')]
  : [
      succeeds('vitest run --reporter=default --reporter=json --outputFile.json=test-results/vitest.json'),
      obtainBrowser() && runUiTests(),
    ];
process.exitCode = results.every(Boolean) ? 0 : 1;
