import { create } from 'zustand';
import { openDialog } from '../dialogs.ts';
import { problemOf } from '../engine.ts';

export interface Notice {
  text: string;
  detail?: string;
  isError: boolean;
  /** Still true after the user sends a message, which clears the other notices. */
  isStanding?: boolean;
  action?: { label: string; run: () => void };
}

const NOTICE_MS = 4000;
/** Long enough to hear the line and reach its button by keyboard. */
const ACTION_MS = 10_000;

export const RESTORE = { label: 'Restore a backup…', run: (): void => openDialog({ name: 'restore' }) };

export const useNotices = create<Notice[]>(() => []);

/** Shows what went wrong until the user dismisses it or sends again. */
export function report(error: unknown): void {
  const { code, message, detail } = problemOf(error);
  show({ text: message, detail, isError: true, action: code === 'damaged' ? RESTORE : undefined });
}

/** Shows a line for a few seconds. */
export function notify(text: string, { action, ms }: Pick<Notice, 'action'> & { ms?: number } = {}): void {
  const notice = { text, action, isError: false, isStanding: Boolean(action) };
  show(notice);
  setTimeout(() => dismissNotice(notice), ms ?? (action ? ACTION_MS : NOTICE_MS));
}

export function dismissNotice(notice: Notice): void {
  useNotices.setState((notices) => notices.filter((other) => other !== notice), true);
}

export function clearNotices(): void {
  for (const notice of useNotices.getState()) if (!notice.isStanding) dismissNotice(notice);
}

export function show(notice: Notice): void {
  useNotices.setState((notices) => [...notices.filter(({ text }) => text !== notice.text), notice], true);
}
