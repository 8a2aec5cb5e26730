import type { EngineEvent } from '../../shared/events.ts';
import type { Page, Row } from '../../shared/transcript.ts';

export type TextEvent = Extract<EngineEvent, { type: 'text' }>;

/** An entry goes by its depth, so that another version of it takes over its place on screen and its focus. */
export function keyOf(row: Row): string {
  return row.kind === 'checkpoint' ? `checkpoint-${row.id}` : `entry-${row.depth}`;
}

export function joinPages(older: Page, newer: Page): Page {
  const known = new Set(older.rows.map(keyOf));
  return {
    rows: [...older.rows, ...newer.rows.filter((row) => !known.has(keyOf(row)))],
    firstDepth: older.firstDepth,
    hasOlder: older.hasOlder,
    lastDepth: newer.lastDepth,
    hasNewer: newer.hasNewer,
  };
}

/** Drops the rows outside these depths. With none to drop, it is the same page. */
export function cutPage(page: Page, firstDepth: number, lastDepth: number): Page {
  const rows = page.rows.filter(({ depth }) => depth >= firstDepth && depth <= lastDepth);
  if (rows.length === page.rows.length) return page;
  return {
    ...page,
    rows,
    ...(rows[0] !== page.rows[0] && { firstDepth, hasOlder: true }),
    ...(rows.at(-1) !== page.rows.at(-1) && { lastDepth, hasNewer: true }),
  };
}

/** The new page, with the old one's objects for rows that have not changed, so that those do not render again. */
export function reuseRows(old: Page | null, page: Page): Page {
  const known = new Map(old?.rows.map((row) => [keyOf(row), row]));
  const rows = page.rows.map((row) => {
    const twin = known.get(keyOf(row));
    return twin && JSON.stringify(twin) === JSON.stringify(row) ? twin : row;
  });
  return { ...page, rows };
}

/** Null when the event does not follow on from the page, which is then out of date. */
export function applyText(page: Page, { entry, offset, text }: TextEvent): Page | null {
  const index = page.rows.findLastIndex((row) => row.kind !== 'checkpoint' && row.id === entry);
  const row = page.rows[index];
  if (!row || row.kind === 'checkpoint') return page.hasNewer ? page : null;
  // A page can be newer than the events that arrive after it.
  if (row.status !== 'streaming' || (text && row.text.startsWith(text, offset))) return page;
  if (offset > row.text.length) return null;
  return { ...page, rows: page.rows.with(index, { ...row, text: row.text.slice(0, offset) + text }) };
}
