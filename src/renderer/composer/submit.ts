import { tryCommand, usesArgument } from '../commands.ts';
import { openConversation, startConversation, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { clearNotices, report } from '../ui/notices.ts';
import { restoreDraft, setDraft, useDraft } from './drafts.ts';
import { parseSlash } from './slash.ts';

let isSending = false;

/** Sends the text or runs it as a command. The composer empties at once, and whatever is not taken comes back. */
export async function submit(text: string): Promise<void> {
  if (isSending || !text.trim()) return;
  const conversation = useCurrent.getState().id;
  const command = parseSlash(text);
  clearNotices();
  setDraft(conversation, '');
  if (!command) return send(conversation, text);

  const { id, argument } = command;
  const hasRun = await tryCommand(id, argument);
  if (!argument) return;
  if (!hasRun) restoreDraft(conversation, text);
  else if (!usesArgument(id)) restoreDraft(useCurrent.getState().id, argument);
}

async function send(conversation: string | null, text: string): Promise<void> {
  isSending = true;
  try {
    if (conversation === null) enter(await startConversation(text));
    else await engine.chat.sendOrQueue({ conversation, text });
  } catch (error) {
    restoreDraft(conversation, text);
    report(error);
  } finally {
    isSending = false;
  }
}

/** Opens the conversation just started, unless the user has moved on, and brings along what was typed meanwhile. */
function enter(conversation: string): void {
  if (useCurrent.getState().id !== null) return;
  const typedSince = useDraft.getState();
  setDraft(null, '');
  setDraft(conversation, typedSince);
  openConversation(conversation);
}
