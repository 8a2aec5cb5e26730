import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { openStore } from '../../src/main/store/store.ts';
import { docx, pdf, png } from '../engine/sample-files.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const chipsOf = (page: Page) => page.getByRole('list', { name: 'Files to send' }).getByRole('listitem');
const usedTokens = async (page: Page) =>
  Number(await page.getByRole('meter', { name: 'Context' }).getAttribute('aria-valuenow'));

function paste(field: HTMLElement, text: string) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
}

test('files are picked and dropped, refused by name, counted, kept in the draft, and sent', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const { button, toasts, transcript, composer } = screenOf(page);
  const chips = chipsOf(page);
  const files = {
    'photo.png': png(40, 3000, 600),
    'cut.png': png(1, 300, 300).subarray(0, 200),
    'report.pdf': pdf(['Sales rose', '']),
    'letter.docx': await docx(['Dear Zoë']),
  };
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Attach files').click()]);
  await chooser.setFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: 'x/unknown' })));

  const json = join(pleat.dataFolder, 'data.json');
  writeFileSync(json, '{"folds": 3}');
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [json, pleat.dataFolder], dragOperationsMask: 1 };
  await session.send('Input.dispatchDragEvent', { type: 'dragEnter', x: 300, y: 300, data });
  await expect(page.getByRole('heading', { name: /^Drop to/ })).toHaveText(['Drop to attach', 'Drop to import']);
  await session.send('Input.dispatchDragEvent', { type: 'drop', x: 300, y: 300, data });

  await expect(chips).toHaveText([
    /photo.png.*1.8k tokens/,
    /No text on 1 of 2/,
    /letter.*tokens/,
    /data.json 12 bytes/,
  ]);
  await expect(toasts).toContainText('“cut.png” cannot be attached. The image is damaged.');
  await expect(toasts).toContainText('It is a folder.');
  expect(await usedTokens(page)).toBeGreaterThan(1844);
  await button('Remove data.json').click();
  await page.reload();
  await expect(chips).toHaveCount(3);

  await composer.press('Enter');
  await expect(transcript).toContainText(/You said:.*Sales rose.*Dear Zoë/s);
  await expect(chips).toHaveCount(0);
  await expect(button('Enlarge photo.png').locator('img')).toHaveJSProperty('naturalWidth', 3000);
  expect(JSON.stringify(sim.of('turn')[0]!.body.input)).toContain('data:image/jpeg');
});

test('E1: the send key holds in the composer and in an edit, and never takes an input method’s', async ({ pleat }) => {
  const page = await pleat.start();
  const { composer, transcript, button, openSettings, closeDialog, dialog } = screenOf(page);
  const editor = page.getByRole('textbox', { name: 'Edited text' });
  const compose = async (field) => {
    for (const key of ['Enter', 'Escape']) {
      for (const sign of [{ isComposing: true }, { keyCode: 229 }])
        await field.dispatchEvent('keydown', { key, ctrlKey: key === 'Enter', ...sign });
    }
  };
  await openSettings('General');
  await dialog.getByLabel('Send with').selectOption('ctrl-enter');
  await closeDialog();

  await composer.fill('One');
  await compose(composer);
  await page.keyboard.type('\nTwo');
  await expect(composer).toHaveValue('One\nTwo');
  await page.keyboard.press('Control+Enter');
  await expect(transcript).toContainText(/You said: One\s*Two/);
  await expect(button('Send')).toBeVisible();

  await composer.press('ArrowUp');
  await expect(editor).toBeFocused();
  await compose(editor);
  await page.keyboard.type('\nThree');
  await expect(editor).toHaveValue('One\nTwo\nThree');
  await page.keyboard.press('Control+Enter');
  await expect(transcript).toContainText(/You said: One\s*Two\s*Three/);
  await expect(composer).toBeFocused();

  await page.keyboard.type('/rename\n');
  await compose(dialog.getByLabel('Title'));
  await expect(dialog.getByLabel('Title')).toBeFocused();
});

function seedLong(dataFolder: string) {
  const store = openStore(dataFolder, 'host');
  const { id } = store.conversations.create(Date.now(), { title: 'Long' });
  store.write(() => {
    for (let index = 0; index < 10_000; index++)
      store.entries.add(id, { item: index % 2 ? assistantMessage('Yes') : inputMessage('user', 'So'), createdAt: 1 });
  });
  store.close();
}

test('E3: paste 20,000 lines and type while a reply streams into 10,000 messages', async ({ pleat, sim }) => {
  const page = await pleat.start({ seed: seedLong });
  const { composer, transcript, link, send, button } = screenOf(page);
  await link('Long').click();
  await expect(transcript).toContainText('Yes');
  sim.script('turn', { text: `${'stream '.repeat(400)}finish`, deltaDelayMs: 2 });
  const held = sim.hold('turn', { at: 'mid-stream' });
  await send('Go on');
  await expect(transcript).toContainText('stream');

  await composer.evaluate(paste, 'a line\n'.repeat(20_000));
  held.release();
  await page.keyboard.type('What is in this log?');
  await expect(composer).toHaveValue('What is in this log?');
  await expect(chipsOf(page)).toHaveText([/Pasted text.txt 140 kB/]);
  await expect(page.locator('#context-legend')).toContainText(/Your draft [4-6]\dk/);
  await expect(transcript).toContainText('finish');
  expect(await transcript.getByRole('article').count()).toBeLessThan(90);

  await button('Paste as text instead').click();
  await expect(chipsOf(page)).toHaveCount(0);
  expect(await composer.inputValue()).toBe(`What is in this log?\n\n${'a line\n'.repeat(20_000)}`);
});
