import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG, chatgpt, picture, says } from '../unit/formats-samples.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('imported steps fold, images show and enlarge, and files save', async ({ pleat }) => {
  const folder = join(pleat.dataFolder, 'export');
  const attachments = [
    { id: 'file-table', name: 'tides.csv' },
    { id: 'file-absent', name: 'chart.pdf' },
  ];
  const conversation = chatgpt([
    says('user', 'Draw it', { metadata: { attachments } }),
    says('assistant', { content_type: 'code', text: 'plot("<b>")' }, { recipient: 'python' }),
    says('tool', { parts: [picture('file-wave', { metadata: { dalle: { prompt: 'A wave' } } })] }),
    says('assistant', 'Here it is.'),
  ]);
  mkdirSync(folder);
  writeFileSync(join(folder, 'conversations.json'), JSON.stringify([conversation]));
  writeFileSync(join(folder, 'file-table-tides.csv'), 'high,low');
  writeFileSync(join(folder, 'file-wave.png'), PNG, 'base64');
  expect(await pleat.cli('import', folder)).toMatchObject({ code: 0 });

  const { page, button, link, transcript, dialog, say } = screenOf(await pleat.start());
  await link('Tides').click();
  await expect(transcript.getByRole('listitem').nth(1)).toHaveText('chart.pdf Not in the export');
  await expect(transcript.getByRole('code')).toHaveCount(0);
  await button('Ran Python').click();
  await expect(transcript.getByRole('code')).toHaveText('plot("<b>")');

  const thumbnail = transcript.getByRole('button', { name: /^Enlarge/ });
  await expect(thumbnail.locator('img')).toHaveJSProperty('naturalWidth', 1);
  await thumbnail.click();
  await expect(dialog.getByRole('img')).toHaveJSProperty('naturalWidth', 1);
  await page.keyboard.press('Escape');

  const saved = join(pleat.dataFolder, 'saved');
  // The desktop app would wait in the system's save dialog.
  const download =
    pleat.host === 'web'
      ? page.waitForEvent('download').then((file) => file.saveAs(saved))
      : pleat.app.evaluate(
          ({ session }, path) =>
            new Promise((resolve) =>
              session.defaultSession.once('will-download', (_event, file) => {
                file.setSavePath(path);
                file.once('done', () => resolve(null));
              }),
            ),
          saved,
        );
  await button('Save tides.csv').click();
  await download;
  expect(readFileSync(saved, 'utf8')).toBe('high,low');
  await say('Thanks');
});
