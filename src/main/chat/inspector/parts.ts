import { PleatError } from '../../../shared/errors.ts';
import { formatBytes, formatMessageRange } from '../../../shared/format.ts';
import type { RequestPart, Section, SectionKind } from '../../../shared/inspector.ts';
import { overheadTokens } from '../../compaction/effective-request.ts';
import { type Part, itemsOf } from '../../history/context.ts';
import { type Item, fullTextOf } from '../../history/items.ts';
import { isNote, withoutOpening } from '../../history/notes.ts';
import { countImages, countText } from '../../history/tokens.ts';
import { turnRequest } from '../request.ts';
import type { Inspection } from './inspection.ts';

const PREVIEW_LENGTH = 160;

/** A part of the context, or what the request carries beside it. */
type Slot = Part | { source: 'instructions' | 'tools'; tokens: number };

function slotsOf({ effective: { options }, parts }: Inspection): Slot[] {
  const instructions = countText(options.instructions);
  const tools = overheadTokens(options) - instructions;
  const fixed: Slot[] = [{ source: 'instructions', tokens: instructions }];
  return fixed.concat(tools > 0 ? { source: 'tools', tokens: tools } : [], parts);
}

function sectionOf(slot: Slot, { draft }: Inspection, before: SectionKind | undefined): SectionKind {
  switch (slot.source) {
    case 'checkpoint':
      return slot.item.type === 'compaction' ? 'encrypted' : isNote(slot.item, 'summary') ? 'summary' : 'kept';
    case 'entry':
      return slot.entry === draft ? 'draft' : 'turns';
    case 'repair':
      return 'turns';
    case 'pin':
      return 'pins';
    // A new day's date stays among its turns, or a long window would fall into hundreds of sections.
    case 'initial':
      return before === 'turns' ? 'turns' : 'initial';
    default:
      return slot.source;
  }
}

/** `scale` is the server's tokens for each of ours. */
export function sectionsOf(inspection: Inspection, scale: number): Section[] {
  const sections: Section[] = [];
  for (const [first, slot] of slotsOf(inspection).entries()) {
    let last = sections.at(-1);
    const kind = sectionOf(slot, inspection, last?.kind);
    if (last?.kind !== kind) sections.push((last = { kind, first, count: 0, tokens: 0 }));
    last.count++;
    last.tokens += slot.tokens * scale;
  }
  return sections;
}

/** Only these parts have their text read. */
export function describeParts(inspection: Inspection, first: number, limit: number, scale: number): RequestPart[] {
  return slotsOf(inspection)
    .slice(first, first + limit)
    .map((slot, offset) => {
      const { label, text, isEncrypted = false } = open(slot, inspection);
      const isStored = slot.source === 'entry' && slot.entry !== inspection.draft;
      return {
        index: first + offset,
        label,
        tokens: slot.tokens * scale,
        preview: withoutOpening(text).slice(0, PREVIEW_LENGTH).toWellFormed(),
        isEncrypted,
        entry: isStored ? slot.entry.id : null,
      };
    });
}

export function textOfPart(inspection: Inspection, index: number): string {
  const slot = slotsOf(inspection)[index];
  if (!slot) throw new PleatError('not-found', 'That part is no longer in the request.');
  return open(slot, inspection).text;
}

interface Opened {
  label: string;
  text: string;
  isEncrypted?: boolean;
}

function open(slot: Slot, inspection: Inspection): Opened {
  const { services, effective, draft } = inspection;
  const { store } = services;
  if ('item' in slot) return openItem(slot.item, inspection);
  if (slot.source === 'entry') {
    const { depth } = slot.entry;
    const entries = slot.entry === draft ? [draft] : store.entries.range(effective.conversation, depth, depth);
    const [item] = itemsOf(entries.map((entry) => ({ ...slot, entry })));
    if (!item) throw new PleatError('not-found', 'That message is gone.');
    return openItem(item, inspection);
  }
  if (slot.source === 'instructions') return { label: 'Instructions', text: effective.options.instructions };
  const { tools } = turnRequest(store, effective, { checkpoint: null, parts: [] }).body;
  return { label: effective.options.tools.map(({ name }) => name).join(', '), text: JSON.stringify(tools, null, 2) };
}

function openItem(item: Item, { checkpoint }: Inspection): Opened {
  if (item.type === 'compaction' || item.type === 'reasoning') {
    const range = item.type === 'compaction' ? formatMessageRange(1, checkpoint?.messages ?? 0) : 'the reply after it';
    const size = formatBytes(item.encrypted_content?.length ?? 0);
    const [label, verb] = item.type === 'compaction' ? ['Checkpoint', 'Stands for'] : ['Reasoning', 'Belongs to'];
    return { label, text: `Encrypted and unreadable. ${verb} ${range} · ${size}`, isEncrypted: true };
  }
  return { label: labelOf(item), text: '[image]\n'.repeat(countImages(item)) + fullTextOf(item) };
}

function labelOf(item: Item): string {
  if (item.type === 'web_search_call') return 'Web search';
  if (item.type === 'function_call') return `Call to ${item.name}`;
  if (item.type !== 'message' || isNote(item, 'output')) return 'Tool output';
  if (isNote(item, 'summary')) return 'Summary';
  if (isNote(item, 'pin')) return 'Pin';
  return { user: 'You', assistant: 'Assistant', developer: 'Pleat' }[item.role];
}
