import type { KeyboardEvent } from 'react';
import { useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { startEditing } from '../transcript/Editor.tsx';
import { pagesOf } from '../transcript/pages.ts';
import { revealEntry } from '../transcript/reveal.ts';
import { isKey } from '../ui/keys.ts';

/** Enough for a turn with many tool calls. */
const ENTRIES_SEARCHED = 100;

export function isBareUp(event: KeyboardEvent): boolean {
  return isKey(event, 'ArrowUp') && !event.altKey && !event.ctrlKey && !event.metaKey;
}

export async function editLastMessage(): Promise<void> {
  const conversation = useCurrent.getState().id;
  if (conversation === null) return;
  const { rows } = await engine.transcript.page({ conversation, limit: ENTRIES_SEARCHED });
  const last = rows.findLast((row) => row.kind === 'user');
  if (last?.kind !== 'user' || conversation !== useCurrent.getState().id) return;
  startEditing(conversation, last);
  const shown = pagesOf(conversation).store.getState().page?.rows;
  if (!shown?.some((row) => row.kind === 'user' && row.id === last.id)) await revealEntry(conversation, last.id);
}
