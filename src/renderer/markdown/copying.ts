import { engine } from '../engine.ts';
import { notify, report } from '../ui/notices.ts';

let selections: typeof import('./selection.ts') | undefined;

/** Makes a selection in the transcript copy as Markdown. Returns the function that stops it. */
export function copyAsMarkdown(transcript: HTMLElement): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  const selected = (): Range | undefined => {
    const selection = getSelection();
    const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
    return range && !range.collapsed && transcript.contains(range.commonAncestorContainer) ? range : undefined;
  };
  // A copy cannot wait for code to load, so that starts with the selection.
  const prepare = (): void => {
    if (!selections && selected()) import('./selection.ts').then((loaded) => (selections = loaded), report);
  };
  const copy = (event: ClipboardEvent): void => {
    const range = selected();
    const copied = range && selections?.readSelection(range);
    if (!copied) return;
    event.clipboardData?.setData('text/plain', copied.markdown);
    event.clipboardData?.setData('text/html', copied.html);
    event.preventDefault();
  };
  document.addEventListener('selectionchange', prepare, options);
  document.addEventListener('copy', copy, options);
  return () => listening.abort();
}

export async function copyConversation(conversation: string): Promise<void> {
  await navigator.clipboard.writeText(await engine.reading.markdown({ conversation }));
  notify('Copied the conversation as Markdown.');
}
