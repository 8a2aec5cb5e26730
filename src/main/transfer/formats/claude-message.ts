import {
  type AttachmentPart,
  type EntryItem,
  type ForeignItem,
  assistantMessage,
  reasoningSummary,
} from '../../history/items.ts';
import type { Files } from '../imported.ts';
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
import { type Fields, fields, list, string } from './fields.ts';

/** An update names its artifact by id alone, so the title and language are remembered from its creation. */
export type Artifacts = Map<string, { title: string; language: string }>;

/** Older exports hold these in the text. A reply that was stopped leaves its last one open. */
const TAG = /<(antThinking|antArtifact)\b([^<>]*)>([\s\S]*?)(?:<\/\1>|$)/g;
const ATTRIBUTE = /\b(\w+)="([^"]*)"/g;
/** What a message's `text` has in place of each block that is not text. */
const PLACEHOLDER = /```\s*This block is not supported on your current device yet\.\s*```/g;
/** An export holds only the text of these, which under the original name would save as a broken file. */
const BINARY_DOCUMENT = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)$/i;
const LANGUAGES = new Map([
  ['text/markdown', 'markdown'],
  ['text/html', 'html'],
  ['image/svg+xml', 'xml'],
  ['application/vnd.ant.react', 'jsx'],
  ['application/vnd.ant.mermaid', 'mermaid'],
]);

/** However many blocks split it, a message stays one message: its thinking, tools and artifacts, then its words. */
export async function readMessage(message: Fields, files: Files, artifacts: Artifacts): Promise<EntryItem[]> {
  const texts: string[] = [];
  const steps: EntryItem[] = [];
  for (const block of list(message.content).map(fields)) {
    if (block.type === 'text' || block.type === 'voice_note') texts.push(withSources(block));
    else steps.push(...readBlock(block, artifacts));
  }
  let text = paragraphs(texts);
  // `text` repeats the blocks, thinking included.
  if (!text && !steps.some((step) => step.type === 'reasoning'))
    text = (string(message.text) || string(message.content)).replace(PLACEHOLDER, '');

  const attachments = await readFiles(message, files);
  if (message.sender === 'human') return [...userItems(text, attachments), ...steps];

  const words: string[] = [];
  let end = 0;
  for (const match of text.matchAll(TAG)) {
    const [whole, tag, attributes = '', inner = ''] = match;
    words.push(text.slice(end, match.index).trim());
    end = match.index + whole.length;
    const named = Object.fromEntries(
      Array.from(attributes.matchAll(ATTRIBUTE), ([, name = '', value]) => [name, value]),
    );
    const content = inner.replace(/^\n|\n$/g, '');
    steps.push(tag === 'antThinking' ? reasoningSummary(content) : readArtifact({ ...named, content }, artifacts));
  }
  const reply = paragraphs([...words, text.slice(end).replace(/^(?:\s*\n| (?=\S))/, '')]);
  if (attachments.length > 0) steps.push(withAttachments(foreign('assistant', 'Made a file', ''), attachments));
  return reply ? [...steps, assistantMessage(reply)] : steps;
}

function withSources({ text, citations }: Fields): string {
  const urls = new Set(list(citations).map((each) => string(fields(fields(each).details).url ?? fields(each).url)));
  const links = [...urls].filter((url) => /^https?:/.test(url)).map((url) => link('', url));
  return paragraphs([string(text), links.length > 0 ? `(${links.join(', ')})` : '']);
}

function readBlock(block: Fields, artifacts: Artifacts): EntryItem[] {
  const name = string(block.name) || 'a tool';
  const isArtifact = /^(?:artifacts|create_artifact)$/.test(name);
  switch (block.type) {
    case 'thinking':
      return isBlank(string(block.thinking)) ? [] : [reasoningSummary(string(block.thinking))];
    case 'tool_use': {
      const input = fields(block.input);
      if (isArtifact) return [readArtifact(input, artifacts)];
      if (name === 'repl') return [foreign('assistant', 'Ran JavaScript', string(input.code), 'javascript')];
      return [foreignData('assistant', name === 'web_search' ? 'Searched the web' : `Used ${name}`, block.input)];
    }
    case 'tool_result': {
      // An artifact's result is a bare "OK".
      if (isArtifact && !block.is_error) return [];
      const text = string(block.content) || paragraphs(list(block.content).map(fields).map(resultText));
      return [foreignData('tool', `${block.is_error ? 'Error' : 'Result'} from ${name}`, text)];
    }
    case 'token_budget':
      return [];
    default:
      return [unknownContent(block.type, block)];
  }
}

function resultText(part: Fields): string {
  return [part.title, part.url, part.text].map(string).filter(Boolean).join('\n') || JSON.stringify(part);
}

function readArtifact(input: Fields, artifacts: Artifacts): ForeignItem {
  const id = string(input.id ?? input.identifier);
  const known = artifacts.get(id);
  const title = string(input.title) || (known?.title ?? '');
  const language = string(input.language) || (LANGUAGES.get(string(input.type)) ?? known?.language ?? '');
  artifacts.set(id, { title, language });
  if (input.command !== 'update')
    return foreign('assistant', labelled('Artifact', title), string(input.content), language);
  const change = replacement(string(input.old_str), string(input.new_str));
  return foreign('assistant', labelled('Edited artifact', title), change, 'diff');
}

async function readFiles(message: Fields, files: Files): Promise<AttachmentPart[]> {
  const parts: AttachmentPart[] = [];
  const documents = new Set<unknown>();
  for (const document of list(message.attachments).map(fields)) {
    const name = string(document.file_name) || 'Pasted text.txt';
    const text = string(document.extracted_content);
    documents.add(document.file_name);
    if (!text) parts.push(missingFile(name, document.file_type, document.file_size));
    else parts.push({ ...files.put(Buffer.from(text), BINARY_DOCUMENT.test(name) ? `${name}.txt` : name), text });
  }
  for (const file of list(list(message.files_v2).length > 0 ? message.files_v2 : message.files).map(fields)) {
    if (documents.has(file.file_name)) continue;
    const name = string(file.file_name) || 'File';
    const stored = file.file_uuid ? await files.attach(string(file.file_uuid), name) : undefined;
    parts.push(stored ?? missingFile(name, file.file_kind === 'image' && 'image/*'));
  }
  return parts;
}
