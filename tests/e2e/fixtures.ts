import { expect, test as base } from '@playwright/test';
import { findElectron, hasDisplay } from '../../src/main/hosts/cli/electron-binary.ts';
import { startSimulator } from '../simulator/index.ts';
import { launchElectron } from './hosts/electron.ts';
import { Pleat } from './hosts/pleat.ts';
import { launchWeb } from './hosts/web.ts';

export { expect };
export type { Pleat };

export interface HostOption {
  host: 'web' | 'electron';
}

export const test = base.extend<{ sim: Awaited<ReturnType<typeof startSimulator>>; pleat: Pleat }, HostOption>({
  host: ['web', { option: true, scope: 'worker' }],

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  sim: async ({}, use) => {
    const sim = await startSimulator();
    await use(sim);
    await sim.close();
  },

  pleat: async ({ host, sim, browser }, use, testInfo) => {
    testInfo.skip(host === 'electron' && !findElectron(), "Electron's binary is not here");
    testInfo.skip(host === 'electron' && !hasDisplay(), 'Electron needs a display or xvfb-run');
    const pleat = new Pleat(host, sim, host === 'web' ? (launch) => launchWeb(browser, launch) : launchElectron);
    await use(pleat);
    if (testInfo.status !== testInfo.expectedStatus) await pleat.attachEvidence(testInfo);
    await pleat.dispose();
    expect(pleat.pageErrors, 'uncaught errors and CSP violations').toEqual([]);
  },
});
