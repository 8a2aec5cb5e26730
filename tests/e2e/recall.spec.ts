import { parseSources } from '../../src/shared/recall.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const FACT = 'Remember that my locker code is 7741-B.';

test('D1: a fact that three compactions forgot comes back through recall, with links that work', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const screen = screenOf(page);
  sim.always('v1', { forget: true });
  await screen.say('Hello');
  await screen.say('Let us plan the week');
  sim.script('turn', { text: 'I will keep that in mind.' });
  await screen.say(FACT, 'I will keep that in mind.');
  for (const round of [1, 2, 3]) {
    sim.script('turn', { text: `${'A paragraph about the week.\n\n'.repeat(8)}End of round ${round}` });
    await screen.say(`Round ${round} ${'and so on '.repeat(round === 1 ? 14_000 : 1)}`, `End of round ${round}`);
    await screen.button('Compact').click();
    await expect(screen.transcript).toContainText(`${6 + 2 * round} messages compacted`);
  }
  await screen.say('What is my locker code?', 'I do not know your locker code.');

  sim.script('turn', { toolCall: { name: 'recall', arguments: { query: 'locker code' } } });
  const answering = sim.next('turn').then(() =>
    sim.hold('turn', {
      reply: ({ body }) => {
        const [source] = parseSources(body.input.at(-1)!.output as string)!;
        return { text: `It is ${/\d{4}-\w/.exec(source!.text)?.[0]}, [as you told me](#entry-${source!.entry}).` };
      },
    }),
  );
  await screen.send('Please look it up');
  const held = await answering;
  await held.reached;
  const lookUp = screen.button('Looked back for “locker code”');
  await expect(lookUp).toHaveAttribute('aria-expanded', 'false');
  await expect(screen.transcript).toContainText('Waiting for the model');
  held.release();
  await expect(screen.transcript).toContainText('It is 7741-B');

  const original = screen.transcript.getByRole('article', { name: 'You' }).filter({ hasText: FACT });
  await expect(original).not.toBeInViewport();
  await screen.link('as you told me').click();
  await expect(original).toBeInViewport();

  await screen.button('Jump to latest').click();
  await screen.showCompacted.click();
  await expect(original).toHaveCount(0);
  await lookUp.click();
  const source = page.getByRole('list', { name: 'Sources' }).getByRole('link').first();
  await expect(source).toContainText(new RegExp(`You .*20\\d\\d.* ${FACT}`));
  await source.click();
  await expect(original).toBeInViewport();
});
