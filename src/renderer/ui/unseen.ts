const UNSEEN = /(?![\n\t])[\p{C}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out the characters that could hide or reorder a part of what the user is asked to trust. */
export function showUnseen(text: string): string {
  return text.replace(UNSEEN, (unseen) => `‹U+${unseen.codePointAt(0)?.toString(16)}›`);
}
