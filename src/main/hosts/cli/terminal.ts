/** A model's text must not move the cursor, retitle the window or write to the clipboard. */
export function forTerminal(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

export function oneLine(text: string): string {
  return forTerminal(text).replace(/\s+/g, ' ');
}
