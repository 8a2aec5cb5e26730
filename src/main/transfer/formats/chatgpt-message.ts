import {
  type AttachmentPart,
  type EntryItem,
  type ForeignItem,
  assistantMessage,
  reasoningSummary,
} from '../../history/items.ts';
import type { Files } from '../imported.ts';
import { resolveCitations } from './chatgpt-citations.ts';
import {
  foreign,
  foreignData,
  isBlank,
  labelled,
  link,
  missingFile,
  paragraphs,
  replacement,
  unknownContent,
  userItems,
  withAttachments,
} from './content.ts';
import { type Fields, fields, list, parseStructure, string } from './fields.ts';

/** ChatGPT never shows these as content, whether or not they are flagged as hidden. */
const UNSHOWN_TYPES = new Set(['user_editable_context', 'model_editable_context', 'reasoning_recap']);
/** What the image tools tell the model after each picture. */
const IMAGE_REMINDER = /^\s*(?:DALL·E displayed|GPT-4o returned) \d+ images/;
const CALLS = new Map([
  ['web', 'Searched the web'],
  ['browser', 'Browsed the web'],
  ['dalle', 'Asked for an image'],
  ['image_gen', 'Asked for an image'],
  ['bio', 'Updated memory'],
  ['file_search', 'Searched files'],
  ['myfiles_browser', 'Searched files'],
]);

interface Body {
  text: string;
  attachments: AttachmentPart[];
  unknown: ForeignItem[];
}

export async function readMessage(message: Fields, files: Files): Promise<EntryItem[]> {
  const metadata = fields(message.metadata);
  const content = fields(message.content);
  const { role, name } = fields(message.author);
  const type = string(content.content_type);
  if (metadata.is_visually_hidden_from_conversation || role === 'system' || UNSHOWN_TYPES.has(type)) return [];
  if (type === 'thoughts') return readThoughts(content, metadata);

  const body = await readBody(content, metadata, files);
  if (!body) return message.content ? [unknownContent(type, message.content)] : [];
  const { attachments, unknown } = body;
  if (role === 'user') return [...userItems(body.text, attachments), ...unknown];

  const text = resolveCitations(body.text, metadata);
  const recipient = string(message.recipient) || 'all';
  const items: EntryItem[] = [];
  if (role !== 'assistant') {
    if (attachments.length > 0 || !(isBlank(text) || IMAGE_REMINDER.test(text)))
      items.push(withAttachments(readOutput(string(name), content, text, attachments), attachments));
  } else {
    if (!isBlank(text)) items.push(recipient === 'all' ? readReply(content, text) : readCall(recipient, content, text));
    if (attachments.length > 0) items.push(withAttachments(foreign('assistant', 'Made a file', ''), attachments));
  }
  return [...items, ...unknown];
}

function readThoughts(content: Fields, metadata: Fields): EntryItem[] {
  const thoughts = list(content.thoughts).map(fields);
  const text = paragraphs(
    thoughts.flatMap((thought) => [thought.summary ? `**${string(thought.summary)}**` : '', string(thought.content)]),
  );
  return text ? [reasoningSummary(resolveCitations(text, metadata))] : [];
}

/** Undefined for a kind of content that holds its text in no known place. */
async function readBody(content: Fields, metadata: Fields, files: Files): Promise<Body | undefined> {
  const plain = content.text ?? content.result;
  if (!Array.isArray(content.parts) && typeof plain !== 'string' && content.content_type !== 'text') return undefined;

  const texts = [string(plain)];
  const unknown: ForeignItem[] = [];
  const wanted = new Map<string, AttachmentPart>();
  for (const part of list(content.parts)) {
    const { content_type: type, text, asset_pointer: pointer, size_bytes: size } = fields(part);
    if (typeof part === 'string') texts.push(part);
    else if (type === 'audio_transcription') texts.push(string(text));
    else if (type === 'image_asset_pointer') wanted.set(fileIdOf(pointer), missingFile('Image', 'image/*', size));
    // A recording says what its transcript does.
    else if (part && !/audio.*_asset_pointer$/.test(string(type))) unknown.push(unknownContent(type, part));
  }
  for (const output of list(fields(metadata.aggregate_result).messages)) {
    const pointer = fields(output).image_url;
    if (pointer) wanted.set(fileIdOf(pointer), missingFile('Chart', 'image/*'));
  }
  for (const upload of list(metadata.attachments)) {
    const { id, name, mime_type: mime, mimeType, size } = fields(upload);
    wanted.set(string(id) || string(name), missingFile(string(name) || 'File', mime ?? mimeType, size));
  }

  const attachments: AttachmentPart[] = [];
  for (const [id, missing] of wanted) {
    const name = missing.mime === 'image/*' ? undefined : missing.name;
    attachments.push((id ? await files.attach(id, name) : undefined) ?? missing);
  }
  return { text: paragraphs(texts), attachments, unknown };
}

/** From `file-service://file-abc` or `sediment://file_abc`. */
function fileIdOf(pointer: unknown): string {
  return string(pointer).replace(/^[\w-]+:\/\//, '');
}

function languageOf({ language }: Fields): string | undefined {
  return language === 'unknown' ? undefined : string(language);
}

function readReply(content: Fields, text: string): EntryItem {
  if (content.content_type === 'code') return foreign('assistant', 'Wrote code', text, languageOf(content));
  return assistantMessage(text);
}

function readCall(recipient: string, content: Fields, text: string): ForeignItem {
  const [tool = ''] = recipient.split('.');
  if (tool.startsWith('python')) return foreign('assistant', 'Ran Python', text, 'python');
  const canvas = tool === 'canmore' ? readCanvas(fields(parseStructure(text))) : undefined;
  const call = canvas ?? foreignData('assistant', CALLS.get(tool) ?? `Used ${recipient}`, text);
  return call.language || !languageOf(content) ? call : { ...call, language: languageOf(content) };
}

function readCanvas({ name, type, content, updates }: Fields): ForeignItem | undefined {
  if (typeof content === 'string') {
    const language = /^code\/(.+)/.exec(string(type))?.[1]?.replace('react', 'jsx') ?? 'markdown';
    return foreign('assistant', labelled('Canvas', string(name)), content, language);
  }
  const edits = list(updates).map(fields);
  const [first] = edits;
  if (!first) return undefined;
  if (edits.length === 1 && first.pattern === '.*')
    return foreign('assistant', 'Rewrote the canvas', string(first.replacement));
  const changes = edits.map((edit) => replacement(string(edit.pattern), string(edit.replacement)));
  return foreign('assistant', 'Edited the canvas', paragraphs(changes), 'diff');
}

function readOutput(tool: string, content: Fields, text: string, attachments: AttachmentPart[]): ForeignItem {
  switch (content.content_type) {
    case 'execution_output':
      return foreign('tool', 'Output', text);
    case 'system_error':
      return foreign('tool', 'Error', text);
    case 'tether_browsing_display':
      return foreign('tool', 'Search results', text);
    case 'tether_quote':
    case 'sonic_webpage': {
      const url = string(content.url);
      const page = paragraphs([/^https?:/.test(url) ? link('', url) : '', text]);
      return foreign('tool', labelled('Read', string(content.title) || string(content.domain)), page, 'markdown');
    }
  }
  const generation = list(content.parts)
    .map((part) => fields(fields(part).metadata))
    .find((metadata) => metadata.dalle ?? metadata.generation);
  if (attachments.length > 0 && (generation || /^(?:dalle|image_gen)/.test(tool)))
    return foreign('tool', 'Generated an image', text || string(fields(generation?.dalle).prompt));
  return foreignData('tool', tool ? `Result from ${tool}` : 'Result', text);
}
