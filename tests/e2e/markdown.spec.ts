import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type IncomingHttpHeaders, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

const MATHS = 'So **\\(\\vec v\\)** costs $5 and $10, and $x^2$:\n\n$$\\frac{a}{b}$$';
const TABLE = '| Part | Cost |\n| --- | --: |\n| Cloth | 12 |';
const CODE = '/* two\n   lines */\nconst answer = "forty-two";\n\nexport default answer;';

test('a reply is Markdown with maths and code to copy, and nothing in it acts or loads unasked', async ({
  pleat,
  sim,
}) => {
  const page = await pleat.start();
  const { transcript, say, button } = screenOf(page);
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  const fetched: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    fetched.push(request.headers);
    response.writeHead(200, { connection: 'close' }).end(readFileSync('build/icon.png'));
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const picture = `http://${host}/picture.png`;
  const text = [
    '## Plan &amp; cost',
    '- [x] measured\n- [ ] cut',
    MATHS,
    TABLE,
    `\`\`\`ts\n${CODE}\n\`\`\``,
    `<img src="${picture}"> <b>raw</b>`,
    `![a chart](${picture}) and [a script](javascript:void(0))`,
    '\\(\\frac{a\\) \\(\\def\\a{\\a}\\a\\) [docs](https://docs.test/)',
    'The end',
  ].join('\n\n');
  sim.script('turn', { text });
  await say('**Mine** stays <i>plain</i>', 'The end');

  await expect(transcript.getByText('**Mine** stays <i>plain</i>')).toBeVisible();
  await expect(transcript.getByRole('heading')).toHaveText('Plan & cost');
  await expect(transcript.getByRole('checkbox', { checked: true })).toHaveCount(1);
  await expect(transcript.getByRole('cell', { name: '12' })).toHaveCSS('text-align', 'right');
  await expect(transcript).toContainText(`<img src="${picture}"> <b>raw</b>`);
  await expect(transcript.getByRole('link')).toHaveText(['docs']);
  await expect(transcript.locator('math')).toHaveCount(3);
  await expect(transcript.locator('.katex svg')).toHaveAttribute('style', /width/);
  await expect(transcript).toContainText(String.raw`\(\frac{a\) \(\def\a{\a}\a\)`);
  await expect(transcript.locator('.markdown, .entry-bubble').locator('img, b, i')).toHaveCount(0);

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

  await button('Copy table').click();
  await expect.poll(copied).toBe(TABLE);
  await transcript.locator('.markdown').evaluate((reply) => {
    reply.closest<HTMLElement>('[role="log"]')!.focus();
    getSelection()!.setBaseAndExtent(reply, 0, reply.querySelector('pre')!, 1);
  });
  await expect(async () => {
    await page.keyboard.press('ControlOrMeta+C');
    expect(await copied()).toBe(text.slice(0, text.indexOf('\n\n<img')).replace('&amp;', '&'));
  }).toPass({ timeout: 4000 });
  await pleat.command('copy-conversation');
  await expect.poll(copied).toMatch(/## You[^]*Mine[^]*## Assistant[^]*The end/);

  expect(fetched).toEqual([]);
  await button(`a chart Load from ${host}`).click();
  await expect(transcript.getByRole('img', { name: 'a chart' })).toHaveJSProperty('complete', true);
  await expect(transcript.getByRole('img', { name: 'a chart' })).toHaveAttribute('src', /^blob:/);
  expect(fetched.map(({ referer, cookie, authorization }) => referer ?? cookie ?? authorization)).toEqual([undefined]);
  server.close();
  expect(requested).not.toContain(picture);
  await transcript.getByRole('link').click();
  expect(await pleat.nextOpenedUrl()).toBe('https://docs.test/');
});
