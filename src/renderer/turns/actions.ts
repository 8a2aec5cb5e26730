import { UNDO_OFFER_MS } from '../../shared/limits.ts';
import { insertIntoDraft } from '../composer/drafts.ts';
import { openConversation } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { notify, report } from '../ui/notices.ts';

export function quote(text: string): void {
  insertIntoDraft(`${text.trim().replace(/^/gm, '> ')}\n\n`);
}

/** Reads the selection as a copy does: as Markdown, and without the footers that it may run over. */
export async function quoteSelection(): Promise<void> {
  const selection = getSelection();
  if (!selection?.rangeCount) return;
  const [range, text] = [selection.getRangeAt(0).cloneRange(), selection.toString()];
  const { readSelection } = await import('../markdown/selection.ts');
  quote(readSelection(range)?.markdown ?? text);
}

export async function fork(conversation: string, entry?: number): Promise<void> {
  openConversation(await engine.turns.fork({ conversation, entry }));
}

export async function deleteTurn(conversation: string, entry: number): Promise<void> {
  await engine.turns.delete({ conversation, entry });
  const run = (): void => void engine.turns.undoDelete({ conversation }).catch(report);
  notify('Turn deleted.', { action: { label: 'Undo', run }, ms: UNDO_OFFER_MS });
}

/** Asks first only when more than the turn would go. */
export async function askToDeleteTurn(conversation: string, entry: number): Promise<void> {
  const impact = await engine.turns.impact({ conversation, entry });
  if (Object.values(impact).some(Boolean)) openDialog({ name: 'delete-turn', conversation, entry, impact });
  else await deleteTurn(conversation, entry);
}
