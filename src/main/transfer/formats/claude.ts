import { PleatError } from '../../../shared/errors.ts';
import type { Files, ImportedConversation } from '../imported.ts';
import { type Artifacts, readMessage } from './claude-message.ts';
import { type Fields, derivedId, fields, list, string, time } from './fields.ts';
import { type TreeNode, readTree } from './tree.ts';

/** The parent of a first message. */
const ROOT = '00000000-0000-4000-8000-000000000000';

export function isClaude(value: Fields): boolean {
  return 'chat_messages' in value;
}

export function readClaude(conversation: Fields, files: Files): Promise<ImportedConversation> {
  if (!Array.isArray(conversation.chat_messages))
    throw new PleatError('invalid-input', 'Its messages are missing from the export.');
  const messages = list(conversation.chat_messages).map(fields);
  const ids = new Set(messages.map((message) => message.uuid));
  const nodes = new Map<string, TreeNode>();
  let previous = ROOT;
  let hasLinks = false;
  for (const [rank, message] of messages.entries()) {
    const uuid = string(message.uuid);
    const id = uuid && !nodes.has(uuid) ? uuid : `message-${rank}`;
    const parent = string(message.parent_message_uuid);
    const isLinked = parent === ROOT || (parent !== '' && ids.has(parent));
    const model = message.sender === 'human' ? '' : string(message.model ?? conversation.model);
    nodes.set(id, {
      id,
      parent: isLinked ? parent : previous,
      rank,
      createdAt: time(message.created_at),
      model,
      message,
    });
    hasLinks ||= isLinked;
    previous = id;
  }

  const artifacts: Artifacts = new Map();
  return readTree(
    {
      source: `claude:${string(conversation.uuid) || derivedId([conversation.created_at, messages[0]])}`,
      title: conversation.name,
      createdAt: time(conversation.created_at),
      updatedAt: time(conversation.updated_at),
      nodes,
      // Without links the messages are one line, and stopping at the leaf would put the rest out of reach.
      current: hasLinks ? string(conversation.current_leaf_message_uuid) : previous,
    },
    (message) => readMessage(message, files, artifacts),
  );
}
