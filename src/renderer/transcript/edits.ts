import { create } from 'zustand';

interface Edit {
  original: string;
  text: string;
}

/** Edits under way. They outlive their rows, which leave the document when scrolled far away. */
export const useEdits = create<Record<string, Edit | undefined>>(() => ({}));

export function editKey(conversation: string, entry: number): string {
  return `${conversation}/${entry}`;
}

export function useIsEditing(conversation: string, entry: number): boolean {
  return useEdits((edits) => edits[editKey(conversation, entry)] !== undefined);
}

export function hasUnsentEdit(): boolean {
  return Object.values(useEdits.getState()).some((edit) => edit?.text !== edit?.original);
}
