/** Items of the Responses API, in the form in which they are stored, and two of our own that never reach a server. */
import { type Attachment, isImage } from '../../shared/attachments.ts';
import { type WebSearchCall, describeSearch } from './web-search.ts';

export interface InputText {
  type: 'input_text';
  text: string;
}
export interface InputImage {
  type: 'input_image';
  image_url: string;
  detail: 'auto';
}
/** A reference to a stored file. A request carries the image, or the document's text, in its place. */
export interface AttachmentPart extends Attachment {
  type: 'attachment';
  text?: string;
  /** A JPEG that is sent in place of a large image. */
  scaled?: { id: string; size: number };
}
export interface OutputText {
  type: 'output_text';
  text: string;
  annotations: unknown[];
}
export interface Refusal {
  type: 'refusal';
  refusal: string;
}

export interface InputMessage {
  type: 'message';
  role: 'user' | 'developer';
  content: (InputText | InputImage | AttachmentPart)[];
}
export interface AssistantMessage {
  type: 'message';
  role: 'assistant';
  content: (OutputText | Refusal)[];
  phase?: string;
}
export interface Reasoning {
  type: 'reasoning';
  summary: { type: 'summary_text'; text: string }[];
  encrypted_content?: string;
}
export interface ToolCall {
  type: 'function_call';
  call_id: string;
  name: string;
  namespace?: string;
  arguments: string;
}
export interface ToolOutput {
  type: 'function_call_output';
  call_id: string;
  output: string;
}
export interface CompactionItem {
  type: 'compaction';
  id?: string;
  encrypted_content: string;
}

/** What another app did that is not a message: a code run, an artifact, a tool's output, injected or unknown content. */
export interface ForeignItem {
  type: 'foreign';
  /** In plain words, such as "Ran Python". */
  label: string;
  text: string;
  /** Set when the text is code, or `markdown`. */
  language?: string;
  /** It is sent as this author's plain text, never as a call, so it cannot make a request invalid. Null is not sent. */
  author: 'assistant' | 'tool' | null;
  attachments?: AttachmentPart[];
}

/** What an entry can hold. A compaction item is found only in a checkpoint. */
export type EntryItem =
  | InputMessage
  | AssistantMessage
  | Reasoning
  | ToolCall
  | ToolOutput
  | WebSearchCall
  | ForeignItem;
export type Item = EntryItem | CompactionItem;

export function inputMessage(role: InputMessage['role'], text: string): InputMessage {
  return { type: 'message', role, content: [{ type: 'input_text', text }] };
}

export function assistantMessage(text: string): AssistantMessage {
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] };
}

export function reasoningSummary(text: string): Reasoning {
  return { type: 'reasoning', summary: [{ type: 'summary_text', text }] };
}

/** How the output of a tool that threw begins. */
export const TOOL_FAILED = 'The tool failed: ';

/** The whole output of a call that the user did not allow. */
export const TOOL_DENIED = 'The user denied this call, so it did not run. Do not try it again unless they ask.';

export function toolOutput(callId: string, output: string): ToolOutput {
  return { type: 'function_call_output', call_id: callId, output };
}

export function isUserMessage(item: Item): item is InputMessage {
  return item.type === 'message' && item.role === 'user';
}

/** What the transcript shows of an item. */
export function textOf(item: Item): string {
  switch (item.type) {
    case 'message':
      return item.content
        .map((part) =>
          part.type === 'refusal'
            ? part.refusal
            : part.type === 'input_text' || part.type === 'output_text'
              ? part.text
              : '',
        )
        .join('');
    case 'reasoning':
      return item.summary.map((part) => part.text).join('\n\n');
    case 'function_call':
      return item.arguments;
    case 'function_call_output':
      return item.output;
    case 'web_search_call':
      return describeSearch(item);
    case 'foreign':
      return item.text;
    case 'compaction':
      return '';
  }
}

export function attachmentsOf(item: Item): AttachmentPart[] {
  if (item.type === 'foreign') return item.attachments ?? [];
  return item.type === 'message' ? item.content.filter((part) => part.type === 'attachment') : [];
}

/** The stored files that an item refers to. */
export function fileIdsOf(item: Item): string[] {
  return attachmentsOf(item).flatMap(({ id, scaled }) => [id ?? [], scaled?.id ?? []].flat());
}

/** A file that is not sent as an image, as the model reads it. */
export function describeAttachment({ name, text }: AttachmentPart): string {
  const title = `Attached file ${JSON.stringify(name)}`;
  return text === undefined ? `[${title}, whose content is not available]` : `[${title}]\n${text}\n[End of the file]`;
}

/** All the text that the model reads in an item: `textOf`, after its documents. */
export function fullTextOf(item: Item): string {
  const documents = item.type === 'message' ? attachmentsOf(item).filter((part) => !isImage(part)) : [];
  return documents.length === 0 ? textOf(item) : [...documents.map(describeAttachment), textOf(item)].join('\n\n');
}
