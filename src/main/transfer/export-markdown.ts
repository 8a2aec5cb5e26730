import { isImage } from '../../shared/attachments.ts';
import { withSources } from '../../shared/citations.ts';
import { formatCount } from '../../shared/format.ts';
import type { CheckpointRow } from '../../shared/transcript.ts';
import { citedText } from '../history/citations.ts';
import type { Entry } from '../history/entries.ts';
import { type AttachmentPart, type EntryItem, attachmentsOf } from '../history/items.ts';
import { formatTime } from '../history/time.ts';
import type { Store } from '../store/store.ts';

const PAGE_ENTRIES = 200;

/** Returns the address of an attachment's file, where the export has one. */
type Locate = (attachment: AttachmentPart) => string | undefined;

/** The current branch as it was said, with a line at each checkpoint. Like `exportJson`, it reads as it is consumed. */
export function* exportMarkdown(store: Store, id: string, locate?: Locate): Generator<string> {
  yield `# ${escape(store.conversations.get(id).title || 'Untitled')}\n`;
  const lastDepth = store.branches.head(id)?.depth ?? -1;
  let speaker = '';
  for (let first = 0; first <= lastDepth; first += PAGE_ENTRIES) {
    const last = first + PAGE_ENTRIES - 1;
    const checkpoints = store.checkpoints.rows(id, first, last).filter(({ state }) => state === 'applied');
    for (const entry of store.entries.range(id, first, last)) {
      const files = attachmentsOf(entry.item).map((part) => attached(part, locate?.(part)));
      const blocks = entry.status === 'deleted' ? [] : [...files, ...body(entry.item)];
      const next = speakerOf(entry);
      if (blocks.length > 0 && next && (next !== speaker || entry.kind === 'user')) {
        speaker = next;
        blocks.unshift(
          `## ${speaker}`,
          `_${[formatTime(entry.createdAt), escape(entry.model ?? '')].filter(Boolean).join(' · ')}_`,
        );
      }
      if (blocks.length > 0 && entry.status !== 'done') blocks.push('_Unfinished._');
      blocks.push(...checkpoints.filter(({ depth }) => depth === entry.depth).map(fold));
      yield* blocks.map((block) => `\n${block}\n`);
    }
  }
}

/** Null for what a tool or another app supplied. */
function speakerOf({ kind, item }: Entry): string | null {
  if (item.type === 'foreign' && item.author !== 'assistant') return null;
  return kind === 'user' ? 'You' : 'Assistant';
}

function body(item: EntryItem): string[] {
  const { text, citations } = citedText(item);
  switch (item.type) {
    case 'message':
      return text ? [withSources(closeFence(text), citations)] : [];
    case 'reasoning':
      return text ? [`**Thinking**\n\n${closeFence(text)}`.replace(/^/gm, '> ')] : [];
    case 'function_call':
      return labelled(`Used ${item.name}`, text, 'json');
    case 'function_call_output':
      return labelled('Result', text);
    case 'web_search_call':
      return labelled(text, '');
    case 'foreign':
      return labelled(item.label, text, item.language);
  }
}

function labelled(label: string, text: string, language = ''): string[] {
  let fence = '```';
  for (const [run] of text.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
  return [`**${escape(label)}**`, ...(text ? [`${fence}${language.replace(/[^\w+#-]/g, '')}\n${text}\n${fence}`] : [])];
}

function attached(part: AttachmentPart, address: string | undefined): string {
  const name = escape(part.name);
  if (address) return `${isImage(part) ? '!' : ''}[${name}](${address})`;
  return `_Attached: ${name}_`;
}

function fold({ strategy, messages, cuts, tokensBefore, tokensAfter }: CheckpointRow): string {
  let words = `${formatCount(messages, 'message')} compacted · ${tokensBefore} → ${tokensAfter} tokens`;
  if (strategy === 'fresh') words = 'Fresh start';
  if (strategy === 'skip') words = `${formatCount(cuts.skippedMessages ?? messages, 'message')} skipped`;
  return `---\n\n_${words}_\n\n---`;
}

function escape(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&]/g, '\\$&');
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
