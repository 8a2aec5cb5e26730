import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a hook stops compaction only while it is trusted in Settings', async ({ pleat }) => {
  const command = `echo '{"continue": false, "stopReason": "<b>Back up first</b>"}'`;
  const hooks = {
    PreCompact: [{ matcher: 'manual', hooks: [{ type: 'command', command }] }],
    PostCompact: [{ hooks: [{ type: 'command', command: 'true \u202e# reversed' }] }],
  };
  const path = join(pleat.dataFolder, 'hooks.json');
  writeFileSync(path, JSON.stringify({ hooks }));
  const screen = screenOf(await pleat.start());
  await screen.say('Apples');

  await screen.openSettings('Compaction');
  await expect(screen.dialog.getByRole('code')).toHaveText([command, 'true ‹U+202e›# reversed']);
  await expect(screen.dialog).toContainText(path);
  await screen.button('Trust').first().click();
  await expect(screen.button('Stop trusting')).toBeVisible();
  await screen.closeDialog();
  await screen.send('/compact');
  await expect(screen.toasts).toContainText('Compaction stopped');
  await expect(screen.toasts).toContainText('A hook stopped the compaction: <b>Back up first</b>');

  await screen.openSettings('Compaction');
  // A toast is in front of a dialog, and can be used there.
  await screen.toasts.getByRole('button', { name: 'Dismiss' }).click();
  await screen.button('Stop trusting').click();
  await expect(screen.button('Trust')).toHaveCount(2);
  await screen.closeDialog();
  await screen.send('/compact');
  await expect(screen.transcript).toContainText('2 messages compacted');
});
