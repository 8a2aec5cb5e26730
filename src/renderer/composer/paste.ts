import type { ClipboardEvent } from 'react';
import type { DraftFile } from '../../shared/attachments.ts';
import { MAX_PASTE } from '../../shared/limits.ts';
import { useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { insertIntoDraft, isOpen } from './drafts.ts';
import { attachFiles, attachTransferred, detach } from './files.ts';

export const PASTED_NAME = 'Pasted text.txt';

/** Files, and text too long to edit in comfort, become attachments. The rest is left to the field. */
export function attachPasted(event: ClipboardEvent): void {
  const { clipboardData } = event;
  const text = clipboardData.getData('text/plain');
  // Office programs put a picture of the selection beside its text. File managers put the path beside the file.
  const isSelection = text !== '' && clipboardData.types.includes('text/html');
  if (clipboardData.files.length > 0 && !isSelection) attachTransferred(clipboardData);
  else if (isHuge(text)) attachFiles([new File([text], PASTED_NAME)]);
  else return;
  event.preventDefault();
}

/** Undoes that: the text goes into the field after all. */
export async function pasteAsText({ id, key }: DraftFile): Promise<void> {
  const conversation = useCurrent.getState().id;
  const text = await (await engine.attachments.read({ id })).text();
  if (!isOpen(conversation)) return;
  insertIntoDraft(text);
  detach(key);
}

function isHuge(text: string): boolean {
  return text.length > MAX_PASTE.characters || text.split('\n').length > MAX_PASTE.lines;
}
