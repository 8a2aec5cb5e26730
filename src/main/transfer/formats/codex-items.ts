import { type AttachmentPart, type EntryItem, type ForeignItem, assistantMessage } from '../../history/items.ts';
import type { Files } from '../imported.ts';
import {
  foreign,
  foreignData,
  isBlank,
  labelled,
  missingFile,
  paragraphs,
  unknownContent,
  withAttachments,
} from './content.ts';
import { type Fields, fields, list, parseStructure, string } from './fields.ts';

/** Codex wraps what it adds in the user's role in a tag such as `<environment_context>`. */
const CONTEXT_TAG = /^\s*<(skill|permissions instructions|[a-z]+(?:_[a-z]+)+)[\s>]/;
const CONTEXT_OPENING =
  /^\s*(?:# AGENTS\.md instructions|Warning: (?:apply_patch was|The maximum number of unified exec|Your account was))/;
export const SUMMARY_OPENING = /^Another language model started to solve this problem[^\n]*\n*/;
const IMAGE_TAG = /^<\/?image(?: [^>]*)?>$/;
const INLINE_IMAGE = /^data:image\/(\w+)[^,]*;base64,/;
/** The editor extensions put open files and selections ahead of this heading. */
const REQUEST_HEADING = /^## My request for Codex:\s*/m;

export interface Content {
  text: string;
  attachments: AttachmentPart[];
}

export function isInjected(text: string): boolean {
  return (CONTEXT_TAG.test(text) && /<\/[^<>]+>$/.test(text.trimEnd())) || CONTEXT_OPENING.test(text);
}

export function injectedContext(text: string): ForeignItem {
  const name = CONTEXT_TAG.exec(text)?.[1]?.replaceAll('_', ' ') ?? /^\s*# (AGENTS\.md)/.exec(text)?.[1] ?? '';
  return foreign(null, labelled('Added by Codex', name), text);
}

/** Parts what the user typed from what an editor put before it. */
export function splitRequest(text: string): { context: string; words: string } {
  const heading = /^\s*# (?:Context from my IDE|Files mentioned)/.test(text) ? REQUEST_HEADING.exec(text) : null;
  if (!heading) return { context: '', words: text };
  return { context: text.slice(0, heading.index), words: text.slice(heading.index + heading[0].length) };
}

export function readContent(content: unknown, files: Files): Content {
  const texts = [string(content)];
  const attachments: AttachmentPart[] = [];
  for (const part of (Array.isArray(content) ? list(content) : [content]).map(fields)) {
    const text = part.text ?? part.refusal ?? part.content;
    if (part.type === 'input_image') attachments.push(readImage(string(part.image_url), files));
    else if (typeof text === 'string') texts.push(IMAGE_TAG.test(text) ? '' : text);
    else if (part.type && part.type !== 'encrypted_content') texts.push(`[${string(part.type)}]`);
  }
  return { text: paragraphs(texts), attachments };
}

function readImage(url: string, files: Files): AttachmentPart {
  const inline = INLINE_IMAGE.exec(url);
  if (!inline) return missingFile('Image', 'image/*');
  return files.put(Buffer.from(url.slice(inline[0].length), 'base64'), `Image.${inline[1]}`);
}

/** Anything but a message to the model. */
export function readOutputItem(item: Fields, files: Files): EntryItem | undefined {
  switch (item.type) {
    case 'message': {
      const { text } = readContent(item.content, files);
      const hasPhase = item.phase === 'commentary' || item.phase === 'final_answer';
      return isBlank(text) ? undefined : { ...assistantMessage(text), ...(hasPhase && { phase: string(item.phase) }) };
    }
    case 'reasoning': {
      const text = readContent(item.summary, files).text || readContent(item.content, files).text;
      const sealed = string(item.encrypted_content);
      const summary = text ? [{ type: 'summary_text' as const, text }] : [];
      return { type: 'reasoning', summary, ...(sealed && { encrypted_content: sealed }) };
    }
    case 'function_call':
    case 'custom_tool_call':
      return readCall(string(item.name) || 'a tool', item.arguments ?? item.input);
    case 'local_shell_call':
      return readCall('shell', item.action);
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const { text, attachments } = readContent(item.output, files);
      // Early versions wrap a command's output in JSON, beside its exit code.
      const { output, metadata } = text.startsWith('{"output":') ? fields(parseStructure(text)) : fields(null);
      return withAttachments(foreignData('tool', 'Output', metadata ? output : text), attachments);
    }
    case 'web_search_call':
      return foreignData('assistant', 'Searched the web', fields(item.action).query ?? item.action);
    case 'tool_search_call':
      return foreignData('assistant', 'Looked for tools', item.arguments);
    case 'tool_search_output':
      return foreignData(null, 'Tools found', item.tools);
    case 'image_generation_call': {
      const data = string(item.result);
      const image = readImage(/^[\w+/]{16}/.test(data) ? `data:image/png;base64,${data}` : data, files);
      return withAttachments(foreign('tool', 'Generated an image', string(item.revised_prompt)), [image]);
    }
    case 'agent_message': {
      const label = labelled('Message from an agent', string(item.author));
      return foreign('tool', label, readContent(item.content, files).text, 'markdown');
    }
    // Codex's own undo data, and an item that the `compacted` record repeats.
    case 'ghost_snapshot':
    case 'compaction':
      return undefined;
    default:
      return unknownContent(item.type, item);
  }
}

function readCall(name: string, input: unknown): ForeignItem {
  const { cmd, command = cmd } = fields(typeof input === 'string' ? parseStructure(input) : input);
  const words = list(command).map(string);
  const script = string(command) || (/^-l?c$/.test(words[1] ?? '') ? words.slice(2) : words).join(' ');
  if (script && /shell|exec/.test(name)) return foreign('assistant', 'Ran a command', script, 'bash');
  if (name === 'apply_patch' && string(input).startsWith('***'))
    return foreign('assistant', 'Edited files', string(input), 'diff');
  return foreignData('assistant', `Used ${name}`, input);
}
