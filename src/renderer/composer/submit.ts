import { tryCommand, usesArgument } from '../commands.ts';
import { openConversation, startConversation, useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { clearNotices, notify, report } from '../ui/notices.ts';
import { restoreDraft, setDraft, useDraft } from './drafts.ts';
import { loadDraftFiles, useDraftFiles } from './files.ts';
import { parseSlash } from './slash.ts';

let isSending = false;

/** Sends the text or runs it as a command. The composer empties at once, and whatever is not taken comes back. */
export async function submit(text: string): Promise<void> {
  const { files, reading } = useDraftFiles.getState();
  if (isSending || !(text.trim() || files.length > 0)) return;
  const conversation = useCurrent.getState().id;
  const command = parseSlash(text);
  if (!command && reading[0]) return notify(`“${reading[0].name}” is still being read. Send again in a moment.`);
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
  const files = useDraftFiles.getState().files.map(({ key }) => key);
  try {
    if (conversation === null) enter(await startConversation(text, files));
    else await engine.chat.sendOrQueue({ conversation, text, files });
  } catch (error) {
    restoreDraft(conversation, text);
    report(error);
  } finally {
    if (files.length > 0) await loadDraftFiles();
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
