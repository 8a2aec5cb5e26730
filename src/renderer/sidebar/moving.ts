import { createRef } from 'react';
import { Serial } from '../../shared/serial.ts';
import { openConversation, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { ROW_PX, currentView } from './list.ts';

export const scroller = createRef<HTMLDivElement>();

const steps = new Serial();

/** Scrolls no further than it takes to show that row and the one above, which may be its heading. */
export function revealRow(index: number): void {
  const list = scroller.current;
  if (!list) return;
  const least = (index + 1) * ROW_PX - list.clientHeight;
  list.scrollTop = Math.max(least, Math.min(list.scrollTop, (index - 1) * ROW_PX));
}

/** Opens the next or the previous conversation in the sidebar. Each step waits for the last, so quick presses all count. */
export function stepConversation(step: 1 | -1): Promise<void> {
  return steps.run(async () => {
    const next = await engine.sidebar.neighbour({ ...currentView(), conversation: useCurrent.getState().id, step });
    if (!next) return;
    openConversation(next.id);
    revealRow(next.index);
  });
}
