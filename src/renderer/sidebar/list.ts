import { create } from 'zustand';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { engine, onEngineEvent } from '../engine.ts';
import { report } from '../ui/notices.ts';

interface List {
  /** Newest first. Null until the first page is in. */
  conversations: ConversationSummary[] | null;
  hasMore: boolean;
}

const PAGE_SIZE = 40;

export const useList = create<List>(() => ({ conversations: null, hasMore: false }));

export function followList(): void {
  loadPage();
  onEngineEvent((event) => {
    if (event.type === 'reset') loadPage();
    if (event.type === 'conversation') put(event.conversation);
    if (event.type === 'conversation-deleted')
      useList.setState({ conversations: without([{ id: event.conversation }]) });
  });
}

/** Adds the page after that conversation, or starts again from the first. */
export function loadPage(after?: ConversationSummary): void {
  engine.conversations.list({ after, limit: PAGE_SIZE }).then((page) => {
    useList.setState({ conversations: after ? [...without(page), ...page] : page, hasMore: page.length === PAGE_SIZE });
  }, report);
}

function put({ id, title, updatedAt, isReplying }: ConversationSummary): void {
  const { conversations, hasMore } = useList.getState();
  if (!conversations) return;
  const summary = { id, title, updatedAt, isReplying };
  const index = conversations.findIndex((other) => other.id === id);
  // One that belongs on a later page arrives with that page.
  if (index === -1 && hasMore && updatedAt < (conversations.at(-1)?.updatedAt ?? 0)) return;
  const updated = index === -1 ? [summary, ...conversations] : conversations.with(index, summary);
  useList.setState({ conversations: updated.sort((a, b) => b.updatedAt - a.updatedAt) });
}

function without(gone: { id: string }[]): ConversationSummary[] {
  const ids = new Set(gone.map(({ id }) => id));
  return useList.getState().conversations?.filter(({ id }) => !ids.has(id)) ?? [];
}
