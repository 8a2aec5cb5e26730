import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { ConversationRow, SidebarPage, SidebarRow, SidebarView } from '../../shared/sidebar.ts';
import { engine, onEngineEvent } from '../engine.ts';
import { report } from '../ui/notices.ts';
import { useView } from './view.ts';

export const ROW_PX = 32;
/** Rows kept above and below those on screen. More are asked for when half of them are left. */
const SPARE_ROWS = 16;
const OUTDATING = new Set(['reset', 'projects', 'conversation', 'conversation-deleted']);
const CHECK_DATE_MS = 30_000;

/** Only the rows around the screen are held, however many there are. Null until the first are in. */
export const useList = create<SidebarPage | null>(() => null);

let scrollTop = 0;
let isLoading = false;
let isOutdated = false;
let loadedView = useView.getState();
let loadedDay = '';

export const keyOf = ({ kind, id }: SidebarRow): string => `${kind}:${id}`;

export function followList(): void {
  loadPage();
  onEngineEvent((event) => OUTDATING.has(event.type) && loadPage());
  useView.subscribe(({ isArchive }, before) => {
    if (isArchive !== before.isArchive) scrollTop = 0;
    loadPage();
  });
  addEventListener('resize', () => scrolledTo(scrollTop));
  // A timer set for midnight would run late after the computer has slept.
  setInterval(() => new Date().toDateString() !== loadedDay && loadPage(), CHECK_DATE_MS);
}

export function currentView(): SidebarView {
  const { isArchive, closedProjects } = useView.getState();
  return { isArchive, closedProjects, now: Date.now() };
}

export function loadedConversations(): ConversationRow[] {
  return useList.getState()?.rows.filter((row) => row.kind === 'conversation') ?? [];
}

export function scrolledTo(top: number): void {
  scrollTop = top;
  const page = useList.getState();
  if (!page) return;
  const first = Math.max(0, firstVisible() - SPARE_ROWS / 2);
  const end = Math.min(page.total, firstVisible() + visibleRows() + SPARE_ROWS / 2);
  if (first < page.from || end > page.from + page.rows.length) loadPage();
}

/** One call runs at a time, and whatever happens meanwhile leads to one more. */
export function loadPage(): void {
  isOutdated = true;
  if (!isLoading) void load();
}

async function load(): Promise<void> {
  isLoading = true;
  while (isOutdated) {
    isOutdated = false;
    const view = useView.getState();
    loadedDay = new Date().toDateString();
    try {
      const page = await engine.sidebar.page({
        ...currentView(),
        from: Math.max(0, firstVisible() - SPARE_ROWS),
        limit: Math.min(500, visibleRows() + 2 * SPARE_ROWS),
        hold: view === loadedView ? placeToHold() : undefined,
      });
      loadedView = view;
      show(page);
    } catch (error) {
      report(error);
    }
  }
  isLoading = false;
}

/** Rows that did not change keep their identity, so that they are not drawn again. */
function show(page: SidebarPage): void {
  const before = useList.getState();
  const known = new Map(before?.rows.map((row) => [keyOf(row), row]));
  const rows = page.rows.map((row) => {
    const old = known.get(keyOf(row));
    return old && shallow(old, row) ? old : row;
  });
  scrollTop += page.shift * ROW_PX;
  useList.setState({ ...page, rows }, true);
}

/** At the very top nothing is held, so that what is new comes into view. */
function placeToHold(): (Pick<ConversationRow, 'shelf' | 'updatedAt' | 'id'> & { index: number }) | undefined {
  const page = useList.getState();
  if (!page || scrollTop === 0) return undefined;
  const at = page.rows.findIndex(({ kind }, index) => kind === 'conversation' && page.from + index >= firstVisible());
  const row = page.rows[at];
  if (row?.kind !== 'conversation' || page.from > firstVisible()) return undefined;
  return { shelf: row.shelf, updatedAt: row.updatedAt, id: row.id, index: page.from + at };
}

const firstVisible = (): number => Math.floor(scrollTop / ROW_PX);
const visibleRows = (): number => Math.ceil(innerHeight / ROW_PX);
