import { setImmediate as settled } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Pages } from '../../src/renderer/transcript/pages.ts';
import type { EntryRow, Page } from '../../src/shared/transcript.ts';

const requests = vi.hoisted(() => [] as ((page: Page) => void)[]);
vi.mock('../../src/renderer/engine.ts', () => ({
  engine: { transcript: { page: () => new Promise((resolve) => requests.push(resolve)) } },
  onEngineEvent: () => {},
}));

function pageWith(reply: string): Page {
  const shared = { model: null, createdAt: 0, versions: null, isCompacted: false };
  const rows: EntryRow[] = [{ ...shared, kind: 'user', id: 1, depth: 0, text: 'Count', status: 'done' }];
  if (reply) rows.push({ ...shared, kind: 'assistant', id: 2, depth: 1, text: reply, status: 'streaming' });
  return { rows, firstDepth: 0, lastDepth: rows.length - 1, hasOlder: false, hasNewer: false };
}

test('no order of pages and events loses streamed text, takes it back, or replaces an unchanged row', async () => {
  const step = fc.constantFrom('write', 'write unheard', 'deliver text', 'read page', 'deliver page', 'history');
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
      const pages = new Pages('c');
      const shown: Page[] = [];
      pages.store.subscribe(({ page }) => shown.push(page!));
      const texts: (() => void)[] = [];
      const replies: (() => void)[] = [];
      let written = '';

      async function take(name: (typeof steps)[number]) {
        if (name.startsWith('write')) {
          const event = { type: 'text', conversation: 'c', entry: 2, offset: written.length } as const;
          const text = `${written.length} `;
          written += text;
          if (name === 'write') texts.push(() => pages.receive({ ...event, text }));
        }
        if (name === 'read page')
          replies.push(...requests.splice(0).map((reply) => reply.bind(null, pageWith(written))));
        if (name === 'deliver text') texts.shift()?.();
        if (name === 'deliver page') replies.shift()?.();
        if (name === 'history') pages.receive({ type: 'history', conversation: 'c' });
        await settled();
      }

      for (const name of [...steps, 'write' as const]) await take(name);
      while (texts.length + requests.length + replies.length > 0)
        for (const name of ['deliver text', 'read page', 'deliver page'] as const) await take(name);

      const seen = shown.map(({ rows }) => (rows[1] as EntryRow | undefined)?.text ?? '');
      expect(seen.at(-1)).toBe(written);
      expect(seen.every((text, index) => text.startsWith(seen[index - 1] ?? ''))).toBe(true);
      expect(new Set(shown.map(({ rows }) => rows[0])).size).toBe(1);
    }),
    { seed: 1, numRuns: 300 },
  );
});
