import { once } from 'node:events';
import { databasePath, withDatabase } from '../../src/main/store/snapshots.ts';
import { fillDisk } from '../engine/disk.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const savedDraft = ({ dataFolder }) =>
  withDatabase(databasePath(dataFolder), (db) => db.prepare('SELECT text FROM draft').pluck().get());

test('G2: on a full disk the reply and the draft stay, shown as unsaved, until there is room', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const { send, transcript, composer, toasts } = screenOf(page);
  const held = sim.hold('turn', { at: 'mid-stream', reply: { text: 'The start, the middle and then the very end.' } });
  await send('Tell me');
  const reply = transcript.getByRole('article', { name: 'Assistant' });
  await expect(reply).toContainText('The start');
  const makeRoom = fillDisk(pleat.dataFolder);
  held.release();
  await expect(reply).toContainText(/the very end.*Not saved/s);
  await expect(reply.getByRole('button', { name: 'Copy' })).toBeEnabled();
  const warning = toasts.getByText(/^Your draft is not saved yet.*disk is full/);
  await composer.fill('And then?');
  await expect(warning).toBeVisible();
  await composer.press('Enter');
  await expect(toasts.getByText(/^Pleat could not save, because the disk is full/)).toBeVisible();
  await expect(warning).toBeVisible();
  await expect(composer).toHaveValue('And then?');

  makeRoom();
  await expect(reply).not.toContainText('Not saved');
  await expect(toasts).not.toContainText('not saved');
  await page.reload();
  await expect(reply).toContainText('the very end');
  await expect(composer).toHaveValue('And then?');
});

test('G2: leaving keeps the last keystroke, a reply under way and the queue, and asks if the disk refuses', async ({
  pleat,
  sim,
}) => {
  const first = screenOf(await pleat.start());
  const reply = { text: 'The start, the middle and then the very end.' };
  sim.hold('turn', { at: 'mid-stream', reply });
  await first.send('Tell me');
  await expect(first.transcript).toContainText('The start');
  await first.send('Waiting');
  await expect(
    first.page.getByText('Waiting', { exact: true }).and(first.page.locator(':not(textarea)')),
  ).toBeVisible();
  const second = screenOf(await pleat.newWindow());
  await expect(second.transcript).toContainText('The start');
  await second.composer.fill('Last');
  await expect(first.composer, 'windows share a draft').toHaveValue('Last');
  await first.composer.fill('Last words');
  const isDesktop = pleat.host === 'electron';
  const closeWindow = () =>
    pleat.app.evaluate(({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0].close()));
  if (!isDesktop) {
    await Promise.all([first.page.waitForEvent('close'), first.page.close({ runBeforeUnload: true })]);
    await expect.poll(() => savedDraft(pleat)).toBe('Last words');
  }

  const { page, link, transcript, composer, toasts, button } = screenOf(await pleat.restart());
  await link('Tell me').click();
  await expect(transcript).toContainText(/The start.*closed before the reply was complete/s);
  await expect(composer).toHaveValue('Last words');
  const held = sim.hold('turn', {
    at: 'mid-stream',
    reply: { text: 'Another start, another middle and another end.' },
  });
  await page.getByRole('button', { name: /^Resume/ }).click();
  await expect(transcript).toContainText(/Waiting.*Another start/s);
  fillDisk(pleat.dataFolder);
  held.release();
  await expect(transcript).toContainText('Not saved');
  await composer.fill('Refused');

  const exit = once(pleat.process, 'exit');
  if (isDesktop) {
    await pleat.app.evaluate(({ dialog }) => {
      dialog.showMessageBox = async (_window, { message, detail }) => {
        console.error(message, detail);
        return { response: message.startsWith('Quit') && globalThis.isSure ? 1 : 0 };
      };
    });
    await closeWindow();
    await expect.poll(() => pleat.output).toMatch(/Quit and lose[^]*Your draft\s+• A reply in “Tell me”/);
    await pleat.command('reload');
    await expect.poll(() => pleat.output).toMatch(/Reload and lose[^]*Your draft\n\n/);
    await expect(composer).toHaveValue('Refused');
    await pleat.app.evaluate(({ app }) => {
      globalThis.isSure = true;
      setImmediate(() => app.quit());
    });
    expect(await exit).toEqual([0, null]);
  } else {
    await expect(toasts).toContainText('Your draft is not saved');
    const [question] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
    await question.dismiss();
    // Windows has no signal that a process can answer.
    if (process.platform === 'win32') return;
    pleat.process.kill('SIGINT');
    await expect.poll(() => pleat.output).toMatch(/could not save:\s+A reply in “Tell me”/);
    await expect(button('Copy').last()).toBeEnabled();
    await expect.poll(() => (pleat.process.kill('SIGINT'), pleat.process.exitCode)).toBe(1);
    expect(pleat.output).toContain('stopped without saving');
  }
});

test('a draft that the disk refused gives way to what is typed later in another window', async ({ pleat }) => {
  const first = screenOf(await pleat.start());
  const second = screenOf(await pleat.newWindow());
  await expect(second.composer).toBeVisible();
  const makeRoom = fillDisk(pleat.dataFolder);
  await first.composer.fill('Apples');
  await expect(second.composer).toHaveValue('Apples');
  await second.composer.fill('Apples and plums');
  await expect(first.composer).toHaveValue('Apples and plums');
  makeRoom();
  await second.page.evaluate('dispatchEvent(new Event("blur"))');
  await first.page.evaluate('dispatchEvent(new Event("blur"))');
  await expect.poll(() => savedDraft(pleat)).toBe('Apples and plums');
});

test('leaving asks about an edit that was changed and not resent', async ({ pleat }) => {
  const { page, say, composer, transcript } = screenOf(await pleat.start());
  const editor = transcript.getByRole('textbox');
  await say('Apples');
  await composer.press('ArrowUp');
  await editor.fill('Plums');
  if (pleat.host === 'electron') {
    await pleat.app.evaluate(({ dialog }) => {
      dialog.showMessageBox = async (_window, { detail }) => (console.error(`Asked: ${detail}.`), { response: 0 });
    });
    await pleat.command('reload');
    await expect.poll(() => pleat.output).toContain('Asked: • An edit that you have not resent.');
  } else {
    const [question] = await Promise.all([
      page.waitForEvent('dialog'),
      page.evaluate('setTimeout(() => location.reload())'),
    ]);
    await question.dismiss();
  }
  await expect(editor).toHaveValue('Plums');

  await editor.fill('Apples');
  await (pleat.host === 'electron' ? pleat.command('reload') : page.reload());
  await expect(editor).toBeHidden();
  await expect(transcript).toContainText('You said: Apples');
});
