import { PleatError } from '../../../shared/errors.ts';
import type { Files, ImportedConversation } from '../imported.ts';
import { readContent } from './codex-items.ts';
import { Thread } from './codex-thread.ts';
import { isBlank, titleOf } from './content.ts';
import { type Fields, derivedId, fields, isFields, parseStructure, string, time } from './fields.ts';

const RECORD_TYPES = new Set([
  'session_meta',
  'turn_context',
  'response_item',
  'event_msg',
  'world_state',
  'compacted',
]);

export function isRolloutRecord(value: unknown): boolean {
  const record = fields(value);
  return (RECORD_TYPES.has(string(record.type)) && isFields(record.payload)) || isEarlyHeader(record);
}

/** The first rollouts open with this line and go on with bare items. */
function isEarlyHeader(record: Fields): boolean {
  return 'id' in record && 'timestamp' in record && 'instructions' in record && !('type' in record);
}

export async function readRollout(lines: AsyncIterable<string>, files: Files): Promise<ImportedConversation> {
  const thread = new Thread(files);
  let id = '';
  let name = '';
  let createdAt: number | undefined;
  let updatedAt: number | undefined;
  let isEarly = false;
  let lineNumber = 0;
  let records = 0;
  let brokenLine = 0;
  for await (const line of lines) {
    lineNumber++;
    if (isBlank(line)) continue;
    if (brokenLine) throw new PleatError('invalid-input', `Line ${brokenLine} is not a valid JSON record.`);
    const record = parseStructure(line.trim());
    if (!isFields(record)) {
      brokenLine = lineNumber;
      continue;
    }

    const payload = fields(record.payload);
    updatedAt = time(record.timestamp) ?? updatedAt ?? Date.now();
    createdAt ??= updatedAt;
    const origin = { source: String(records++), createdAt: updatedAt };
    // A fork repeats its parent's `session_meta` after its own.
    if (records === 1) {
      isEarly = isEarlyHeader(record);
      id = string(record.type === 'session_meta' ? payload.id : record.id) || derivedId(record);
    }

    if (record.type === 'response_item') thread.addItem(payload, origin);
    else if (record.type === 'compacted') thread.compact(payload, origin);
    else if (record.type === 'turn_context') thread.model = string(payload.model) || thread.model;
    else if (payload.type === 'user_message') thread.addUserEvent(string(payload.message), origin);
    else if (payload.type === 'item_completed' && fields(payload.item).type === 'UserMessage')
      thread.addUserEvent(readContent(fields(payload.item).content, files).text, origin);
    else if (payload.type === 'thread_rolled_back') thread.rollBack(Number(payload.num_turns));
    else if (payload.type === 'thread_name_updated') name = string(payload.thread_name);
    else if (isEarly && record.type && !record.payload) thread.addItem(record, origin);
  }
  if (createdAt === undefined || updatedAt === undefined)
    throw new PleatError('invalid-input', 'It has no complete record.');

  thread.settle();
  const { entries, checkpoints, head } = thread;
  const warnings = brokenLine
    ? [`The last line (${brokenLine}) was cut short. Everything before it was imported.`]
    : [];
  return {
    source: `codex:${id}`,
    title: titleOf(name, entries),
    createdAt,
    updatedAt,
    head,
    entries,
    checkpoints,
    warnings,
  };
}
