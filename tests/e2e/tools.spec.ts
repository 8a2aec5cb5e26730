import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { overStdio } from '../engine/reference-server.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('a pasted MCP server asks before its tool runs, even off screen or after a reload, and is shown when it dies', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const pidFile = join(pleat.dataFolder, 'pid');
  await screen.openSettings('Tools');
  await screen.button('Add a server').click();
  await page.getByLabel('Server JSON').fill(JSON.stringify({ mcpServers: { reference: overStdio(pidFile) } }));
  await screen.button('Add and start').click();
  const server = page.getByRole('listitem', { name: 'reference' });
  await expect(server).toContainText('Running');
  await screen.closeDialog();

  const toolCall = { name: 'reference__echo', arguments: { message: '<b>Two</b>\nlines' } };
  const gate = sim.hold('turn', { reply: { toolCall } });
  await screen.send('Echo this');
  await expect(screen.button('Stop')).toBeVisible();
  await screen.button('New conversation').click();
  await gate.reached;
  gate.release();
  await expect(screen.toasts).toContainText('A tool needs your approval in “Echo this”');
  await expect(screen.link('Echo this')).toHaveAccessibleDescription('Needs approval');
  await screen.button('Open').click();
  const approval = page.getByRole('group', { name: 'Approval' });
  await expect(approval).toContainText('Allow echo from reference to run?');
  await page.reload();
  await expect(approval.getByRole('definition')).toHaveText('<b>Two</b>\nlines');
  await screen.button('Always allow this tool').click();
  await screen.button('Used echo from reference').click();
  await expect(screen.transcript).toContainText('Echo: <b>Two</b>');
  await expect(screen.button('Send')).toBeVisible();

  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL');
  sim.script('turn', { toolCall });
  await screen.send('Again');
  await expect(screen.transcript).toContainText('The server “reference” has stopped');
  await screen.button('Manage tools').click();
  await expect(server).toContainText('Stopped unexpectedly');
  await server.getByText('1 always allowed').click();
  await screen.button('Revoke approval of echo').click();
  await screen.button('Restart').click();
  await expect(server).toContainText('Running');
  await expect(server).not.toContainText('always allowed');
});

test('web search is off until switched on, and its reply links to numbered sources', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  const webSearch = page.getByRole('switch', { name: 'Web search' });
  await expect(webSearch).not.toBeChecked();
  await webSearch.click();
  const pages = [
    { title: 'Tide tables for Lisbon', url: 'https://example.com/tides' },
    { title: 'How the Moon moves the sea', url: 'https://www.example.org/moon' },
  ];
  sim.script('turn', { text: 'High tide is at **12:40** today.', search: { query: 'Lisbon high tide', pages } });
  await screen.say('When is high tide?', 'High tide is at 12:40');
  await expect(screen.transcript).toContainText('Searched the web for “Lisbon high tide”');
  await expect(screen.link('Source 2')).toHaveAttribute('href', pages[1].url);
  await expect(page.getByRole('list', { name: 'Sources' }).getByRole('link')).toHaveText([/Lisbon/, /Moon/]);
  await expect(webSearch).toBeChecked();
});
