/** Items of the Responses API, in the form in which they are stored and replayed. */

export interface InputText {
  type: 'input_text';
  text: string;
}
export interface InputImage {
  type: 'input_image';
  image_url: string;
  detail: 'auto';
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
  content: (InputText | InputImage)[];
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

/** What an entry can hold. A compaction item is found only in a checkpoint. */
export type EntryItem = InputMessage | AssistantMessage | Reasoning | ToolCall | ToolOutput;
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

export function toolOutput(callId: string, output: string): ToolOutput {
  return { type: 'function_call_output', call_id: callId, output };
}

export function isUserMessage(item: Item): item is InputMessage {
  return item.type === 'message' && item.role === 'user';
}

/** The part of an item that a person can read. */
export function textOf(item: Item): string {
  switch (item.type) {
    case 'message':
      return item.content.map((part) => ('text' in part ? part.text : 'refusal' in part ? part.refusal : '')).join('');
    case 'reasoning':
      return item.summary.map((part) => part.text).join('\n\n');
    case 'function_call':
      return item.arguments;
    case 'function_call_output':
      return item.output;
    case 'compaction':
      return '';
  }
}
