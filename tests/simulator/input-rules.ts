import { PAIRED, inputOf, partsOf, typeOf } from './items.ts';
import { words } from './parameter-rules.ts';
import { Malformed } from './refusal.ts';
import { canUnseal } from './sealing.ts';
import type { Item, Request } from './types.ts';

const COMMON_FIELDS = words('type id status internal_chat_message_metadata_passthrough');
/** Each item type's required and optional fields. */
const FIELDS = new Map(
  Object.entries({
    message: ['role content', 'phase'],
    reasoning: ['summary', 'content encrypted_content'],
    compaction: ['encrypted_content', ''],
    compaction_trigger: ['type', ''],
    function_call: ['call_id name arguments', 'namespace'],
    function_call_output: ['call_id output', 'name namespace'],
    custom_tool_call: ['call_id name input', 'namespace'],
    custom_tool_call_output: ['call_id output', 'name'],
    web_search_call: ['type', 'action'],
    additional_tools: ['role tools', ''],
    configuration_update: ['type', 'reasoning text tools'],
  }).map(([type, [required = '', optional = '']]) => [
    type,
    { required: words(required), known: words(`${required} ${optional}`).union(COMMON_FIELDS) },
  ]),
);
const ROLES = words('user assistant developer system');
const INPUT_PARTS = words('input_text input_image input_file');
const OUTPUT_PARTS = words('output_text refusal');
const CALLS = words('function_call custom_tool_call');
const REASONING_PARTNERS = CALLS.union(words('reasoning web_search_call'));

export function checkInput({ body, kind, organization }: Request): void {
  const items = inputOf(body);
  if (items.length === 0) throw new Malformed("Missing required parameter: 'input'.");
  const ids = new Set<string>();
  for (const [index, item] of items.entries()) {
    const at = `input[${index}]`;
    checkFields(item, at);
    checkEncryption(item, organization);
    checkReasoningPair(item, items[index - 1], items[index + 1], at);
    if (item.id && ids.has(item.id)) throw new Malformed(`Duplicate item found with id ${item.id}.`);
    if (item.id) ids.add(item.id);
    if (item.type === 'compaction_trigger' && (kind !== 'v2' || index < items.length - 1)) {
      throw new Malformed(`${at}: compaction_trigger must be the last item of a normal request.`);
    }
    if (item.type === 'configuration_update' && (kind === 'v1' || items[index - 1]?.type === item.type)) {
      throw new Malformed(`${at}: configuration_update is not allowed here.`);
    }
  }
  checkCalls(items);
}

function checkFields(item: Item, at: string): void {
  const fields = FIELDS.get(typeOf(item));
  if (!fields) throw new Malformed(`${at}: unknown item type '${item.type}'.`);
  for (const name of Object.keys(item)) {
    if (!fields.known.has(name)) throw new Malformed(`Unknown parameter: '${at}.${name}'.`);
  }
  for (const name of fields.required) {
    if (item[name] === undefined || item[name] === null)
      throw new Malformed(`Missing required parameter: '${at}.${name}'.`);
  }
  if (item.role !== undefined && !ROLES.has(item.role)) throw new Malformed(`${at}: unknown role '${item.role}'.`);
  if (item.type === 'additional_tools' && item.role !== 'developer')
    throw new Malformed(`${at}: additional_tools needs the developer role.`);
  if (item.type === 'reasoning' || typeof item.content === 'string') return;
  const allowed = item.role === 'assistant' ? OUTPUT_PARTS : INPUT_PARTS;
  const wrong = partsOf(item).find((part) => !allowed.has(part.type));
  if (wrong) throw new Malformed(`${at}: invalid content type '${wrong.type}'.`);
}

function checkEncryption({ type, id, encrypted_content: sealed }: Item, organization: string): void {
  if (type === 'reasoning' && id && !sealed) {
    throw new Malformed(`Item with id '${id}' not found. Items are not persisted when store is false.`, undefined, 404);
  }
  if (typeof sealed === 'string' && !canUnseal(organization, sealed)) {
    throw new Malformed(
      `The encrypted content for item ${id ?? type} could not be verified.`,
      'invalid_encrypted_content',
    );
  }
}

function checkReasoningPair(item: Item, previous: Item | undefined, next: Item | undefined, at: string): void {
  if (item.type === 'reasoning' && next?.role !== 'assistant' && !REASONING_PARTNERS.has(next?.type ?? '')) {
    throw new Malformed(`${at} of type 'reasoning' was provided without its required following item.`);
  }
  if (item.id?.includes(`_${PAIRED}`) && previous?.type !== 'reasoning') {
    throw new Malformed(`Item '${item.id}' was provided without its required 'reasoning' item.`);
  }
}

function checkCalls(items: Item[]): void {
  const unanswered = new Set<string | undefined>();
  for (const item of items) {
    if (CALLS.has(typeOf(item))) unanswered.add(item.call_id);
    else if (item.type?.endsWith('_call_output') && !unanswered.delete(item.call_id)) {
      throw new Malformed(`No tool call found for function call output with call_id ${item.call_id}.`);
    }
  }
  if (unanswered.size > 0) throw new Malformed(`No tool output found for function call ${[...unanswered].join(', ')}.`);
}
