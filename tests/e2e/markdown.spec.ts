import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const CODE = '/* two\n   lines */\nconst answer = "forty-two";\n\nexport default answer;';

test('a reply is Markdown with coloured code to copy, and nothing in it acts or loads', async ({ pleat, sim }) => {
  const page = await pleat.start();
  const { transcript, say, button } = screenOf(page);
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  const picture = `${sim.origin}/picture.png`;
  const text = [
    '## Plan &amp; cost',
    '- [x] measured\n- [ ] cut',
    '| Part | Cost |\n|---|--:|\n| Cloth | 12 |',
    `\`\`\`ts\n${CODE}\n\`\`\``,
    `<img src="${picture}"> <b>raw</b>`,
    `![a chart](${picture}) and [a script](javascript:void(0))`,
    'The end',
  ].join('\n\n');
  sim.script('turn', { text });
  await say('**Mine** stays <i>plain</i>', 'The end');

  await expect(transcript.getByText('**Mine** stays <i>plain</i>')).toBeVisible();
  await expect(transcript.getByRole('heading')).toHaveText('Plan & cost');
  await expect(transcript.getByRole('checkbox', { checked: true })).toHaveCount(1);
  await expect(transcript.getByRole('cell', { name: '12' })).toHaveCSS('text-align', 'right');
  await expect(transcript).toContainText(`<img src="${picture}"> <b>raw</b>`);
  await expect(transcript.getByRole('link')).toHaveText(['Image: a chart']);
  await expect(transcript.locator('img, b, i')).toHaveCount(0);

  const code = transcript.locator('pre');
  await expect(code.locator('span[style*="string"]')).toHaveText('"forty-two"');
  await expect(code.locator('span[style*="comment"]').last()).toContainText('lines */');
  expect(await code.textContent()).toBe(CODE);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const copied = pleat.host === 'web' ? clipboard : () => pleat.app.evaluate((app) => app.clipboard.readText());
  await button('Copy code').click();
  await expect.poll(copied).toBe(CODE);
  await button('Copy').last().click();
  await expect.poll(copied).toBe(text);

  expect(requested).not.toContain(picture);
  await transcript.getByRole('link').click();
  expect(await pleat.nextOpenedUrl()).toBe(picture);
});
