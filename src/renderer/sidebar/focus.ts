import { type FocusEvent, type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import type { SidebarPage } from '../../shared/sidebar.ts';
import { ROW_PX, keyOf, useList } from './list.ts';
import { revealRow, scroller } from './moving.ts';

interface Target {
  index: number;
  /** Which way to look when that row is a heading. */
  step: 1 | -1;
}

interface RowFocus {
  /** The key of the one row that Tab reaches. */
  tabStop: string | undefined;
  onKeyDown: (event: KeyboardEvent) => void;
  onFocus: (event: FocusEvent) => void;
}

export function rowIndexOf(target: EventTarget): number | undefined {
  const index = (target as HTMLElement).closest<HTMLElement>('[data-index]')?.dataset.index;
  return index === undefined ? undefined : Number(index);
}

export function controlAt(index: number): HTMLElement | null | undefined {
  return scroller.current?.querySelector<HTMLElement>(`[data-index="${index}"] .sidebar-item`);
}

/** Makes the list one tab stop with arrow keys, though most of its rows are not in the page. */
export function useRowFocus(page: SidebarPage | null, currentId: string | null): RowFocus {
  const [lastKey, setLastKey] = useState<string>();
  const wanted = useRef<Target>(null);
  const last = useRef<{ element: Element; index: number }>(null);

  function focusWanted(): void {
    const { from = 0, rows = [] } = useList.getState() ?? {};
    if (!wanted.current || !rows[wanted.current.index - from]) return;
    const { index, step } = wanted.current;
    const found = [index, index + step, index - step].find(controlAt);
    wanted.current = null;
    if (found === undefined) return;
    revealRow(found);
    controlAt(found)?.focus({ preventScroll: true });
  }

  useLayoutEffect(() => {
    focusWanted();
    if (!last.current || last.current.element.isConnected) return;
    // The row that had the focus was deleted, or scrolled out of the page.
    const { index } = last.current;
    last.current = null;
    if (document.activeElement !== document.body) return;
    (controlAt(index) ?? controlAt(index - 1) ?? scroller.current)?.focus({ preventScroll: true });
  });

  function onKeyDown(event: KeyboardEvent): void {
    const list = scroller.current;
    if (!list || !page || event.altKey || event.ctrlKey || event.metaKey) return;
    const here = wanted.current?.index ?? rowIndexOf(event.target) ?? Math.floor(list.scrollTop / ROW_PX);
    const screen = Math.floor(list.clientHeight / ROW_PX);
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: screen, PageUp: -screen, End: Infinity, Home: -Infinity };
    const distance = new Map(Object.entries(moves)).get(event.key);
    if (!distance) return;
    event.preventDefault();
    wanted.current = { index: Math.max(0, Math.min(here + distance, page.total - 1)), step: distance > 0 ? 1 : -1 };
    revealRow(wanted.current.index);
    focusWanted();
  }

  function onFocus({ target }: FocusEvent): void {
    const index = rowIndexOf(target);
    const row = page && index !== undefined && page.rows[index - page.from];
    if (!row) return;
    last.current = { element: target, index };
    setLastKey(keyOf(row));
  }

  const keys = page?.rows.filter(({ kind }) => kind !== 'heading').map(keyOf) ?? [];
  const tabStop = [lastKey, `conversation:${currentId}`].find((key) => key && keys.includes(key)) ?? keys[0];
  return { tabStop, onKeyDown, onFocus };
}
