/** Items that every format makes in the same way. */
import { MAX_TITLE_LENGTH } from '../../../shared/limits.ts';
import {
  type AttachmentPart,
  type EntryItem,
  type ForeignItem,
  type InputMessage,
  isUserMessage,
  textOf,
} from '../../history/items.ts';
import type { ImportedEntry } from '../imported.ts';
import { parseStructure, string } from './fields.ts';

const FIRST_WORDS_LENGTH = 60;

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function paragraphs(texts: readonly string[]): string {
  return texts.filter((text) => !isBlank(text)).join('\n\n');
}

export function foreign(author: ForeignItem['author'], label: string, text: string, language?: string): ForeignItem {
  return { type: 'foreign', label, text, author, ...(language && { language }) };
}

export function withAttachments(item: ForeignItem, attachments: AttachmentPart[]): ForeignItem {
  return attachments.length > 0 ? { ...item, attachments } : item;
}

/** A tool's input or output, which is plain text, JSON, or JSON inside a string. */
export function foreignData(author: ForeignItem['author'], label: string, data: unknown): ForeignItem {
  const structure = typeof data === 'string' ? parseStructure(data) : data;
  if (structure === undefined || structure === null) return foreign(author, label, string(data));
  // Text is kept as written, since parsing rounds long numbers.
  return foreign(author, label, string(data) || JSON.stringify(structure, null, 2), 'json');
}

/** It is not sent, since nobody can say whose words it holds. */
export function unknownContent(type: unknown, data: unknown): ForeignItem {
  return foreignData(null, labelled('Unknown content', string(type)), data);
}

export function labelled(label: string, detail: string): string {
  return detail ? `${label}: ${detail}` : label;
}

export function replacement(before: string, after: string): string {
  return `${before.replace(/^/gm, '- ')}\n${after.replace(/^/gm, '+ ')}`;
}

function userMessage(text: string, attachments: AttachmentPart[]): InputMessage {
  return {
    type: 'message',
    role: 'user',
    content: text ? [...attachments, { type: 'input_text', text }] : attachments,
  };
}

export function userItems(text: string, attachments: AttachmentPart[]): EntryItem[] {
  return isBlank(text) && attachments.length === 0 ? [] : [userMessage(text, attachments)];
}

export function missingFile(name: string, mime: unknown, size?: unknown): AttachmentPart {
  return {
    type: 'attachment',
    id: null,
    name,
    mime: string(mime) || 'application/octet-stream',
    size: typeof size === 'number' ? size : 0,
  };
}

export function link(title: string, url: string): string {
  const address = url.replace(/[\s()<>]/g, (mark) => ({ '(': '%28', ')': '%29' })[mark] ?? encodeURIComponent(mark));
  const words = title || (/\/\/(?:www\.)?([^/?#]+)/.exec(url)?.[1] ?? url);
  return `[${words.replace(/\s+/g, ' ').replace(/[\\[\]*_`<]/g, '\\$&')}](${address})`;
}

/** The export's own title, or else the user's first words. */
export function titleOf(given: unknown, entries: readonly ImportedEntry[]): string {
  const title = oneLine(string(given)).slice(0, MAX_TITLE_LENGTH);
  if (title) return title.toWellFormed();
  const first = entries.find(({ item }) => isUserMessage(item) && !isBlank(textOf(item)));
  if (!first) return 'Imported conversation';
  const words = oneLine(textOf(first.item));
  if (words.length <= FIRST_WORDS_LENGTH) return words;
  const space = words.lastIndexOf(' ', FIRST_WORDS_LENGTH);
  return `${words.slice(0, space > FIRST_WORDS_LENGTH / 2 ? space : FIRST_WORDS_LENGTH).replace(/[\ud800-\udbff]$/, '')}…`;
}

function oneLine(text: string): string {
  return text.trim().slice(0, 1000).replace(/\s+/g, ' ');
}
