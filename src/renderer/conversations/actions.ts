import { create } from 'zustand';
import type { ConversationSummary } from '../../shared/conversations.ts';
import { UNDO_OFFER_MS } from '../../shared/limits.ts';
import type { Filing } from '../../shared/sidebar.ts';
import { openDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { dismissNotice, notify, report, useNotices } from '../ui/notices.ts';
import { openConversation, titleOf, useCurrent } from './current.ts';

type Filed = ConversationSummary & Filing;

interface Deletion {
  id: string;
  wasOpen: boolean;
  text: string;
}

/** The deletions that can still be undone, oldest first. */
export const useDeletions = create<Deletion[]>(() => []);

export function file(conversation: string, changes: Partial<Filing>): Promise<unknown> {
  return engine.sidebar.file({ conversation, changes });
}

export async function move(conversation: string, project: string | null): Promise<void> {
  await file(conversation, { project });
  const { isStarred } = await engine.conversations.get({ conversation });
  if (isStarred) notify('Moved. It is listed under Starred for as long as it has its star.');
}

export function toggleStar({ id, isStarred }: Filed): Promise<unknown> {
  return file(id, { isStarred: !isStarred });
}

export async function toggleArchived(conversation: Filed): Promise<void> {
  const { id, isArchived } = conversation;
  await file(id, { isArchived: !isArchived });
  const action = { label: 'Undo', run: () => void file(id, { isArchived }).catch(report) };
  notify(`${isArchived ? 'Unarchived' : 'Archived'} “${titleOf(conversation)}”.`, { action });
}

export async function deleteConversation(conversation: ConversationSummary): Promise<void> {
  const { id } = conversation;
  const deletion = { id, wasOpen: id === useCurrent.getState().id, text: `Deleted “${titleOf(conversation)}”.` };
  await engine.conversations.delete({ conversation: id });
  useDeletions.setState((others) => [...others, deletion], true);
  setTimeout(() => forget(deletion), UNDO_OFFER_MS);
  notify(deletion.text, {
    action: { label: 'Undo', run: () => void undoDelete(deletion).catch(report) },
    ms: UNDO_OFFER_MS,
  });
}

export async function undoDelete(deletion = useDeletions.getState().at(-1)): Promise<void> {
  if (!deletion) return;
  forget(deletion);
  for (const notice of useNotices.getState()) if (notice.text === deletion.text) dismissNotice(notice);
  await engine.conversations.undoDelete({ conversation: deletion.id });
  if (deletion.wasOpen && useCurrent.getState().id === null) openConversation(deletion.id);
}

export function conversationItems(conversation: Filed): MenuItem[] {
  const item = (label: string, run: (conversation: Filed) => Promise<unknown>): MenuItem => ({
    label,
    run: () => void run(conversation).catch(report),
  });
  return [
    { ...item(conversation.isStarred ? 'Unstar' : 'Star', toggleStar), startsGroup: true },
    { label: 'Rename…', run: () => openDialog({ name: 'rename', conversation }) },
    { label: 'Move to project…', run: () => openDialog({ name: 'move', conversation }) },
    item(conversation.isArchived ? 'Unarchive' : 'Archive', toggleArchived),
    { ...item('Delete', deleteConversation), startsGroup: true },
  ];
}

function forget(deletion: Deletion): void {
  useDeletions.setState((all) => all.filter((other) => other !== deletion), true);
}
