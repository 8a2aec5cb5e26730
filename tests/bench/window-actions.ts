// What a user does in the window. Each scene times one or more actions.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './corpus.ts';
import { Prose, wordOfRank } from './prose.ts';
import { quantile } from './report.ts';
import type { Session } from './window-session.ts';

export type Scene = (session: Session, round: number) => Promise<void>;

const NEW_FOLD = '.fold[data-state=applied]:last-child';
const REPLY = '.entry-assistant[aria-busy=false]';
const TYPESET_REPLY = `${REPLY}:not(:has(.maths:not([data-is-typeset])))`;
const TOASTS = '[aria-label=Notifications]';
const TYPED = 'hemline';
const SCROLL = { frames: 90, pixels: 100 };
const IMPORTED = { conversations: 300, messages: 40 };

/** The simulator answers at once, so the time runs to the whole reply. */
async function send({ composer, press, sim }: Session, label: string, reply: string, end = reply, css = REPLY) {
  sim.script('turn', { text: reply });
  await composer.fill(`Tell me about ${end}`);
  await press(label, { css, text: end }, 'Enter');
}

export const open: Scene = async ({ button, click, link, corpus }) => {
  await button('New conversation').click();
  await click('Open', { css: '.entry' }, link(corpus.title));
};

export const compact: Scene = async (session, round) => {
  const { sim, button, time, click, showCompacted, transcript } = session;
  await send(session, 'Send', `Answer ${round}.`);
  const held = sim.hold('v1');
  await button('Compact').click();
  await held.reached;
  await time('Commit', { css: NEW_FOLD }, () => held.release());
  await click('Toggle', { css: '.fold-card' }, showCompacted);
  await click('Toggle back', { css: '.fold-card', isGone: true }, showCompacted);
  await click('Undo', { css: NEW_FOLD, isGone: true }, transcript.getByText('Undo compaction').last());
};

export const cancel: Scene = async ({ sim, button, click }) => {
  const held = sim.hold('v1');
  await button('Compact').click();
  await held.reached;
  await click('Cancel', { css: TOASTS, text: 'Compaction cancelled' }, button('Cancel compaction'));
  held.release();
};

export const edit: Scene = async (session, round) => {
  const { page, button, press, click } = session;
  await send(session, 'Send', `Original ${round}.`);
  await button('Edit').last().click();
  await page.getByRole('textbox', { name: 'Edited text' }).fill(`Edited ${round}`);
  await press('Edit', { css: REPLY, text: `You said: Edited ${round}` }, 'Enter');
  await click('Switch branch', { css: REPLY, text: `Original ${round}.` }, button('Previous version').last());
};

export const type: Scene = async ({ sim, simOptions, composer, page, press, click }) => {
  const typeAs = async (label: string) => {
    for (const [index, key] of [...TYPED].entries())
      await press(label, { css: 'textarea', text: TYPED.slice(0, index + 1) }, key);
  };
  await composer.focus();
  await typeAs('Keystroke');
  const prose = new Prose(11);
  simOptions.deltaDelayMs = 2;
  sim.script('turn', { text: Array.from({ length: 100 }, () => prose.answer()).join('\n\n') });
  await page.keyboard.press('Enter');
  await page.waitForFunction(() => document.querySelector('.entry[aria-busy=true] p'));
  await typeAs('Keystroke, while a reply streams');
  await click('Stop', { css: '.entry-mark', text: 'Stopped' }, page.locator('.composer-stop'));
  simOptions.deltaDelayMs = 0;
};

export const recall: Scene = async (session, round) => {
  session.sim.script('turn', { toolCall: { name: 'recall', arguments: { query: new Prose(round).words(4, 50) } } });
  await send(session, 'Send, with a recall look-up', `Recalled ${round}.`);
};

export const search: Scene = async ({ page, button, click, press }, round) => {
  await button('New conversation').click();
  await click('Open search', { css: '[role=dialog] input' }, button('Search'));
  const word = wordOfRank(1000 + round);
  await page.keyboard.type(word.slice(0, -1));
  const results = { css: `[role=dialog]:has([value=${word}]) [aria-busy=false] [role=option]` };
  await press('Search as you type', results, word.at(-1)!);
  const hit = page.locator('.hit-snippet');
  await click('Jump to a search hit', { css: '.entry[data-is-revealed]' }, hit.first());
};

export const outline: Scene = async ({ page, pleat, click, button }, round) => {
  const panel = page.getByRole('navigation', { name: 'Outline' });
  await pleat.command('outline');
  const middle = panel.getByRole('listitem').nth(80);
  const before = await panel.getByRole('listitem').first().textContent();
  await panel.getByRole('slider').fill(String(20 + 25 * round));
  await panel.getByRole('listitem').first().filter({ hasNotText: before! }).waitFor();
  await click('Jump from the outline', { css: '.entry[data-is-revealed]' }, middle);
  await pleat.command('toggle-panel');
  await click('Jump to latest', { css: '.entry-foot[data-is-last]' }, button('Jump to latest'));
};

export const scroll: Scene = async ({ record, transcript, button }) => {
  const log = (await transcript.elementHandle())!;
  await record('Scroll: 95% of frames within', async () => {
    const gaps = await log.evaluate(async (element, { frames, pixels }) => {
      const stamps: number[] = [];
      while (stamps.push(await new Promise(requestAnimationFrame)) <= frames) element.scrollTop -= pixels;
      return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
    }, SCROLL);
    return quantile(gaps, 0.95);
  });
  await log.dispose();
  await button('Jump to latest').click();
};

export const longTexts: Scene = async (session) => {
  const { page, composer, press, button, click, link, corpus } = session;
  const prose = new Prose(7);
  const formulas = Array.from({ length: 60 }, (_, n) => `$$\\int_0^{${n}} \\frac{\\sqrt{x^2+1}}{e^{x}}\\,dx$$`);
  await send(session, 'A reply of 60 formulas', `${formulas.join('\n\n')}\n\nProved.`, 'Proved.', TYPESET_REPLY);
  await send(session, 'A reply of 600 lines of code', `${prose.code(600)}\n\nCoded.`, 'Coded.');
  const essay = Array.from({ length: 150 }, () => prose.answer()).join('\n\n');
  await send(session, 'A reply of 150 paragraphs', `${essay}\n\nWritten.`, 'Written.');
  await button('New conversation').click();
  await click('Open, on those replies', { css: REPLY, text: 'Written.' }, link(corpus.title));

  await composer.focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), prose.code(20_000));
  await press('Paste 20,000 lines', { css: '.composer-box', text: 'Pasted text' }, 'ControlOrMeta+V');
};

function writeChatGptExport(path: string) {
  const prose = new Prose(3);
  const conversations = Array.from({ length: IMPORTED.conversations }, (_, chat) => {
    const key = (index: number) => (index < 0 ? null : `${chat}-${index}`);
    const nodes = Array.from({ length: IMPORTED.messages }, (_node, index) => {
      const [role, text] = index % 2 ? ['assistant', prose.answer()] : ['user', prose.question()];
      const message = { id: key(index), author: { role }, content: { content_type: 'text', parts: [text] } };
      return [key(index), { id: key(index), parent: key(index - 1), message }];
    });
    const mapping = Object.fromEntries(nodes);
    return { id: `chat-${chat}`, title: prose.words(4), create_time: 1e9, mapping, current_node: nodes.at(-1)![0] };
  });
  writeFileSync(path, JSON.stringify(conversations));
}

export const transfer: Scene = async ({ pleat, page, record, time, button, composer }) => {
  const [source, target] = ['conversations.json', 'exported.md'].map((name) => join(scratchFolder(), name));
  writeChatGptExport(source);
  if (pleat.host === 'electron') {
    await pleat.app.evaluate(
      ({ dialog }, [opened, filePath]) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [opened] });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      },
      [source, target],
    );
  }
  await composer.focus();
  await pleat.command('export');
  await button('Export').hover();
  // A download ends outside the page, so this one is timed from here.
  await record('Export the conversation', async () => {
    const start = performance.now();
    await Promise.all([
      pleat.host === 'web' && page.waitForEvent('download').then((download) => download.path()),
      page.waitForFunction((css) => document.querySelector(css)?.textContent.includes('Exported'), TOASTS),
      page.mouse.down(),
      page.mouse.up(),
    ]);
    return performance.now() - start;
  });
  const chooser =
    pleat.host === 'web' && (await Promise.all([page.waitForEvent('filechooser'), pleat.command('import')]))[0];
  await time('Import 12,000 messages', { css: TOASTS, text: `${IMPORTED.conversations} conversations added` }, () =>
    chooser ? chooser.setFiles(source) : pleat.command('import'),
  );
};

export const remove: Scene = async ({ page, button, click, link, corpus }) => {
  await link(corpus.title).click();
  await click('Open a menu', { css: '[role=menuitem]' }, button('Conversation menu'));
  const row = { css: '.sidebar a', text: corpus.title, isGone: true };
  await click('Delete', row, page.getByRole('menuitem', { name: 'Delete' }));
};
