import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { type Pleat, expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

function conversation(title: string) {
  const entry = (id, parent, item) => ({ id, parent, item, status: 'done', model: null, identity: null, createdAt: 1 });
  return {
    format: 'pleat-conversation',
    version: 1,
    id: title,
    title,
    createdAt: 1,
    updatedAt: 1,
    head: 'b',
    reasoningFloor: null,
    model: null,
    effort: null,
    instructions: null,
    transcriptMode: 'expanded',
    entries: [entry('a', null, inputMessage('user', 'What is a pleat?')), entry('b', 'a', assistantMessage('A fold.'))],
    checkpoints: [],
    attachments: [],
  };
}

function write(name: string, value: unknown) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
  return path;
}

/** The system's dialogs cannot be driven, so on the desktop their answer is given beforehand. */
async function choose(pleat: Pleat, path: string, ask: () => Promise<void>) {
  if (pleat.host === 'web')
    return (await Promise.all([pleat.page.waitForEvent('filechooser'), ask()]))[0].setFiles(path);
  await pleat.app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
  }, path);
  await ask();
}

async function saved(pleat: Pleat, ask: () => Promise<void>) {
  const path = test.info().outputPath('saved');
  if (pleat.host === 'web') await (await Promise.all([pleat.page.waitForEvent('download'), ask()]))[0].saveAs(path);
  else {
    await pleat.app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
    await ask();
  }
  await expect(pleat.page.getByRole('dialog')).toBeHidden();
  return path;
}

test('the first screen imports and reports; what is exported and dropped back adds nothing', async ({ pleat }) => {
  const { page, button, toasts, link, transcript, dialog } = screenOf(await pleat.start({ account: 'none' }));
  const file = write('chats.json', [
    conversation('Folds'),
    conversation('Seams'),
    { ...conversation('Later'), version: 2 },
  ]);
  await choose(pleat, file, () => button('Import your conversations').click());
  await expect(toasts).toContainText(/2 conversations added.*4 new messages.*1 skipped.*a newer Pleat/);
  await link('Folds').click();
  await expect(transcript).toContainText('A fold.');

  await pleat.command('export');
  expect(readFileSync(await saved(pleat, () => button('Export').click()), 'utf8')).toMatch(/^# Folds[^]*A fold\.\n$/);
  await pleat.command('export');
  await dialog.getByRole('radio', { name: 'All conversations' }).check();
  await dialog.getByRole('radio', { name: 'JSON' }).check();
  const zip = await saved(pleat, () => button('Export').click());

  const session = await page.context().newCDPSession(page);
  const data = {
    items: [],
    files: [zip, dirname(write('more/hems.json', conversation('Hems')))],
    dragOperationsMask: 1,
  };
  // A folder could be meant either way, so importing gets the right half of the window.
  const x = await page.evaluate(() => innerWidth * 0.75);
  const drag = (type) => session.send('Input.dispatchDragEvent', { type, x, y: 300, data });
  await drag('dragEnter');
  await expect(page.getByText('Drop to import')).toBeVisible();
  await drag('drop');
  await expect(toasts).toContainText('1 conversation added · 2 already here');
  await expect(link('Hems')).toBeVisible();
  await expect(page.getByText('Drop to import')).toBeHidden();
});

test('C2: an import fills the sidebar as it goes, and is cancelled', async ({ pleat }) => {
  const { page, button, toasts, composer } = screenOf(await pleat.start());
  const file = write(
    'many.json',
    Array.from({ length: 40_000 }, (_, index) => conversation(`Chat ${index}`)),
  );
  await choose(pleat, file, () => pleat.command('import'));
  await expect(page.getByRole('link', { name: /^Chat / }).first()).toBeVisible();
  await composer.fill('Still here');
  await button('Cancel import').click();
  await expect(toasts).toContainText('Import cancelled');
  const kept = JSON.parse((await pleat.cli('list', '--json')).stdout).length;
  expect(kept).toBeLessThan(40_000);
  await expect(toasts).toContainText(new RegExp(`cancelled${kept.toLocaleString('en-US')} conversations? added`));
  await expect(composer).toHaveValue('Still here');
});

test('a restore takes every window back, and the command undoes it', async ({ pleat }) => {
  const { page, button, toasts, say, openSettings, closeDialog, dialog } = screenOf(await pleat.start());
  await say('Before');
  await openSettings('Data');
  await button('Back up now').click();
  await expect(dialog).toContainText('The newest is from');
  await closeDialog();
  await say('After');
  const other = screenOf(await pleat.newWindow());
  await expect(other.composer).toBeVisible();
  await pleat.command('restore');
  await expect(dialog.getByRole('radio', { name: /Made by you · \d+ kB/ })).toBeChecked();
  await button('Restore').click();
  for (const shown of [toasts, other.toasts]) await expect(shown).toContainText('Backup restored.');
  const [{ id, messages }] = JSON.parse((await pleat.cli('list', '--json')).stdout);
  expect(messages).toBe(2);
  await expect(page.getByRole('link')).toHaveCount(1);

  const [undo] = /^restore-\S+/.exec((await pleat.cli('restore')).stdout)!;
  expect((await pleat.cli('restore', undo)).stderr).toContain('Another Pleat');
  await pleat.quit();
  expect((await pleat.cli('backup')).stdout).toContain('manual-');
  expect((await pleat.cli('restore', undo)).stdout).toContain('To undo it');
  expect((await pleat.cli('export', id)).stdout).toContain('You said: After');
});
