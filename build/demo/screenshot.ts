// `npm run screenshot`: the README's picture. It is the demo in Electron, compacted up to its last turn.
import { expect } from '@playwright/test';
import { launchElectron } from '../../tests/e2e/hosts/electron.ts';
import { Pleat } from '../../tests/e2e/hosts/pleat.ts';
import { screenOf } from '../../tests/e2e/screen.ts';
import { startSimulator } from '../../tests/simulator/index.ts';
import { seed } from './seed.ts';

const sim = await startSimulator();
const pleat = new Pleat('electron', sim, (launch) => launchElectron(launch, ['--force-device-scale-factor=2']));
try {
  const conversation = await seed(sim, pleat.dataFolder, pleat.env);
  const page = await pleat.start({ env: { PLEAT_DEMO: '1', PLEAT_OPEN: conversation } });
  const { button, composer, showCompacted, toasts, transcript } = screenOf(page);
  await pleat.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(1360, 920));
  await pleat.setTheme('light');
  await transcript.getByText('And one request').hover();
  // The last turn has two of these buttons: the question's and the reply's.
  await button('Compact up to here').nth(-3).click();
  await expect(toasts).toContainText('Compacted');
  await toasts.getByRole('button', { name: 'Dismiss' }).click();
  await showCompacted.click();
  await button('Show the originals').waitFor();
  await transcript.locator('pre span[style]').first().waitFor();
  await composer.click();
  await page.screenshot({ path: 'docs/images/pleat.png', animations: 'disabled' });
} finally {
  await pleat.dispose();
  await sim.close();
}
