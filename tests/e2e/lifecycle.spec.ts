import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const essay = (sentences: number) => 'The harbour wall needs new stone before the winter storms. '.repeat(sentences);

test('a checkpoint is prepared quietly, applied with no wait, and accounted for in the panel', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start({ settings: { contextWindow: 8000 } });
  const screen = screenOf(page);
  const panel = page.getByRole('complementary', { name: 'Context panel' });
  let turn = 0;
  async function talk(tokens: number) {
    sim.script('turn', { text: `${essay(tokens / 11)}End ${++turn}.` });
    await screen.say(`Question ${turn}`, `End ${turn}.`);
  }
  await pleat.setViewport(1280, 800);
  const held = sim.hold('v1');
  await talk(1600);
  await pleat.command('toggle-panel');
  await panel.getByRole('tab', { name: 'History' }).click();
  for (const tokens of [1600, 1600, 1600]) await talk(tokens);
  await held.reached;
  await expect(screen.button('Cancel preparing')).toBeVisible();
  await expect(screen.button('Compact')).toBeEnabled();
  await expect(panel.getByRole('listitem')).toContainText(/Running.*Ahead of need/);
  await expect(screen.toasts).toBeEmpty();

  held.release();
  await expect(page.getByText('Ready', { exact: true })).toBeVisible();
  await talk(1300);
  await talk(100);
  await expect(screen.toasts).toContainText(/Compacted automatically.*Native/);
  expect(sim.of('v1')).toHaveLength(1);
  await expect(panel.getByRole('img')).toHaveAccessibleName(/6 turns, 1 compaction\..*limit is 7\.2k/);
  await expect(panel.getByRole('row', { name: /Preparing ahead/ })).toContainText('$');
  await panel.getByText(/→/).click();
  await expect(panel.getByRole('listitem')).toContainText(/Compacted.*responses_compact.*:1previous.*:0/);

  await pleat.setViewport(800, 600);
  await screen.button('Close the panel').click();
  await expect(panel).toBeHidden();
});

test('a conversation far over the window asks first, then skips or compacts in pieces', async ({ pleat, sim }) => {
  const screen = screenOf(await pleat.start());
  for (let turn = 1; turn <= 5; turn++) {
    sim.script('turn', { text: `${essay(200)}End ${turn}.` });
    await screen.say(`Question ${turn}`, `End ${turn}.`);
  }
  await screen.openSettings('Models');
  await screen.dialog.getByLabel('Context window').fill('4000');
  await screen.dialog.getByRole('tab', { name: 'Compaction' }).click();
  await screen.closeDialog();
  await expect(screen.page.getByRole('meter')).toContainText('of 4k');

  await screen.send('And now?');
  await expect(screen.transcript.getByRole('status')).toContainText(/about \d+ requests and \d+k tokens/);
  await expect(screen.transcript.getByRole('status').getByRole('button')).toHaveText([
    'Compact and continue',
    'Continue now',
  ]);
  expect(sim.of('v1')).toHaveLength(0);

  const [first, second] = [sim.hold('v1'), sim.hold('v1')];
  first.release();
  await screen.button('Compact and continue').click();
  await second.reached;
  await expect(screen.toasts).toContainText(/Compacting automatically.*Part 2 of about \d+/);
  await screen.button('Cancel compaction').click();
  await screen.button('Continue now').click();
  await expect(screen.transcript).toContainText(/\d+ messages skipped.*You said: And now\?/s);
});

test('a summary is offered, takes over or is asked for with a focus, and a fresh start is confirmed', async ({
  pleat,
  sim,
}) => {
  const screen = screenOf(await pleat.start());
  const lastBody = (kind: 'summary' | 'turn') => JSON.stringify(sim.of(kind).at(-1)?.body);
  await screen.say('Apples');
  sim.script('v1', { compactionItems: 0 }, { error: { status: 404 } });
  await screen.button('Compact').click();
  await screen.button('Write a summary instead').click();
  await expect(screen.transcript).toContainText(/2 messages compacted.*Summary/);

  await screen.say('Pears');
  await screen.button('Compact').click();
  await expect(screen.toasts).toContainText(/Compacted.*Summary took over/);

  await screen.say('Plums');
  await screen.send('/compact keep the API decisions');
  await expect(screen.transcript).toContainText('6 messages compacted');
  expect(lastBody('summary')).toContain('keep the API decisions');
  await expect(screen.composer).toBeEmpty();

  await screen.say('Figs');
  await screen.button('Other ways to compact').click();
  await screen.page.getByRole('menuitem', { name: 'Compact with a summary…' }).click();
  await screen.dialog.getByRole('textbox').fill('the fruit');
  await screen.button('Write the summary').click();
  await expect(screen.transcript).toContainText('8 messages compacted');
  expect(lastBody('summary')).toContain('the fruit');

  await screen.say('Dates');
  await screen.send('/fresh');
  await screen.button('Start fresh').click();
  await expect(screen.transcript).toContainText(/Fresh start.*10 messages set aside/);
  await screen.say('Limes');
  expect(lastBody('turn')).not.toMatch(/Apples|Dates/);
});

test('a checkpoint that the server rejects says so, and can be tried again', async ({ pleat, sim }) => {
  const screen = screenOf(await pleat.start());
  await screen.say('Apples');
  await screen.button('Compact').click();
  await expect(screen.transcript).toContainText('2 messages compacted');
  sim.script('turn', { error: { status: 400, code: 'invalid_encrypted_content' } });
  await screen.say('Pears');
  const notice = screen.page.getByText('the context is rebuilt from the original messages');
  await expect(notice).toBeVisible();
  await screen.button('Try it again').click();
  await expect(notice).toBeHidden();
  await expect(screen.button('Try it again')).toBeHidden();
});
