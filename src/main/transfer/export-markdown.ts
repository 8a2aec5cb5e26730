import type { CheckpointRow } from '../../shared/transcript.ts';
import { type Entry, isMessage } from '../history/entries.ts';
import { textOf } from '../history/items.ts';
import type { Store } from '../store/store.ts';

const PAGE_ENTRIES = 200;

/** The current branch as it was said, with a line at each checkpoint. Like `exportJson`, it reads as it is consumed. */
export function* exportMarkdown(store: Store, id: string): Generator<string> {
  const title = store.conversations.get(id).title || 'Untitled';
  yield `# ${title.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&]/g, '\\$&')}\n`;
  const lastDepth = store.branches.head(id)?.depth ?? -1;
  for (let first = 0; first <= lastDepth; first += PAGE_ENTRIES) {
    const last = first + PAGE_ENTRIES - 1;
    const checkpoints = store.checkpoints.rows(id, first, last);
    for (const entry of store.entries.range(id, first, last)) {
      if (isMessage(entry.kind)) yield message(entry);
      yield* checkpoints.filter(({ depth, state }) => depth === entry.depth && state === 'applied').map(fold);
    }
  }
}

function message({ kind, status, item }: Entry): string {
  const speaker = kind === 'user' ? 'You' : 'Assistant';
  return `\n## ${speaker}${status === 'done' ? '' : ' (unfinished)'}\n\n${closeFence(textOf(item))}\n`;
}

function fold({ messages, tokensBefore, tokensAfter }: CheckpointRow): string {
  return `\n---\n\n_${messages} messages compacted · ${tokensBefore} → ${tokensAfter} tokens_\n\n---\n`;
}

/** A code block left open, as by Stop, would swallow every later message. */
function closeFence(text: string): string {
  let open: { indent: string; fence: string } | undefined;
  for (const [, indent = '', fence = '', rest = ''] of text.matchAll(/^( {0,3})(`{3,}|~{3,})(.*)/gm)) {
    if (!open) open = fence.startsWith('`') && rest.includes('`') ? undefined : { indent, fence };
    else if (fence.startsWith(open.fence) && !rest.trim()) open = undefined;
  }
  return open ? `${text}\n${open.indent}${open.fence}` : text;
}
