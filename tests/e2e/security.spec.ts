import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../engine/loopback.ts';
import { chatgpt, says } from '../unit/formats-samples.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

test('markup in titles, imports, file names, replies, citations and tool calls stays text', async ({ pleat, sim }) => {
  const fetched: string[] = [];
  const site = await serve(({ url }, response) => (fetched.push(url!), response.end()));
  const markup = `<img src=${site.origin}/a onerror=window.hasRun=1><meta http-equiv=refresh content=0,${site.origin}>`;
  const markdown = [
    markup,
    `<script>window.hasRun = 1</script><iframe src="${site.origin}/b"></iframe><style>@import "${site.origin}/c"</style>`,
    `![x](${site.origin}/d) [run](javascript:window.hasRun=1) [file](file://${pleat.dataFolder}) <pleat://app/#/run>`,
    String.raw`\(\href{javascript:window.hasRun=1}{a} \includegraphics{${site.origin}/e}\)`,
    `\`\`\`"${markup}\n${markup}\n\`\`\``,
  ].join('\n\n');
  const messages = [
    says('user', markdown, { metadata: { attachments: [{ id: 'file-absent', name: `${markup}.html` }] } }),
    says('assistant', { content_type: 'code', text: markdown }, { recipient: 'python' }),
    says('assistant', markdown),
  ];
  const file = join(pleat.dataFolder, 'conversations.json');
  writeFileSync(file, JSON.stringify([chatgpt(messages, markup)]));
  expect(await pleat.cli('import', file)).toMatchObject({ code: 0 });

  const { page, transcript, button, say } = screenOf(await pleat.start());
  await page.getByRole('link', { name: '<img src' }).click();
  await button('Ran Python').click();
  const address = page.url();
  await page.getByRole('switch', { name: 'Web search' }).click();
  const pages = [
    { title: markup, url: 'https://source.test/' },
    { title: 'Script', url: 'javascript:window.hasRun=1' },
  ];
  // The refusal of an unknown tool repeats its name, so that the result holds the markup too.
  sim.script('turn', { reasoning: markdown, toolCall: { name: markup, arguments: { markup } } });
  sim.script('turn', { text: `${markdown}\n\nThe end`, search: { query: markup, pages } });
  await say('Go on', 'The end');
  const folded = transcript.getByRole('button', { expanded: false, name: /^(Thought|Thinking|Searched|Used|.*<img)/ });
  await folded.evaluateAll((buttons: HTMLElement[]) => buttons.forEach((each) => each.click()));
  await expect(folded).toHaveCount(0);

  await expect(page.locator('body').locator('img, iframe, script, meta, object, embed, [onerror]')).toHaveCount(0);
  const links = await transcript.locator('[href]').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  expect(links).toContain('https://source.test/');
  expect(links.filter((href) => !/^https?:/.test(href!))).toEqual([]);
  expect(await page.evaluate(() => 'hasRun' in window)).toBe(false);
  expect({ fetched, opened: pleat.openedUrls, at: page.url() }).toEqual({ fetched: [], opened: [], at: address });
  site.close();
});
