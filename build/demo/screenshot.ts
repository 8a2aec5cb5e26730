// `npm run screenshot`: the README's picture. It is the demo in Electron, with its past folded away.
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
  const { button, composer, showCompacted, transcript } = screenOf(page);
  await pleat.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(1360, 920));
  await pleat.setTheme('light');
  await showCompacted.click();
  await button('Show the originals').waitFor();
  await transcript.locator('pre span[style]').first().waitFor();
  await composer.click();
  await page.screenshot({ path: 'docs/images/pleat.png', animations: 'disabled' });
} finally {
  await pleat.dispose();
  await sim.close();
}
