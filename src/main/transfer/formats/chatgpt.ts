import { PleatError } from '../../../shared/errors.ts';
import type { Files, ImportedConversation } from '../imported.ts';
import { readMessage } from './chatgpt-message.ts';
import { type Fields, derivedId, fields, isFields, list, string, time } from './fields.ts';
import { type TreeNode, readTree } from './tree.ts';

export function isChatGPT(value: Fields): boolean {
  return 'mapping' in value ? isFields(value.mapping) || 'title' in value : 'create_time' in value && 'title' in value;
}

export function readChatGPT(conversation: Fields, files: Files): Promise<ImportedConversation> {
  const { mapping, title } = conversation;
  if (!isFields(mapping)) throw new PleatError('invalid-input', 'Its messages are missing from the export.');
  const nodes = readNodes(mapping);
  const id =
    string(conversation.conversation_id) ||
    string(conversation.id) ||
    derivedId([conversation.create_time ?? title, nodes.keys().next().value]);
  return readTree(
    {
      source: `chatgpt:${id}`,
      title,
      createdAt: time(conversation.create_time),
      updatedAt: time(conversation.update_time),
      nodes,
      current: string(conversation.current_node),
    },
    (message) => readMessage(message, files),
  );
}

function readNodes(mapping: Fields): Map<string, TreeNode> {
  const nodes = new Map<string, TreeNode>();
  for (const id in mapping) {
    const node = fields(mapping[id]);
    const message = fields(node.message);
    const createdAt = time(message.create_time);
    const model = string(fields(message.metadata).model_slug);
    nodes.set(id, { id, parent: string(node.parent), rank: createdAt ?? 0, createdAt, model, message });
  }
  // Older exports list each node's children, in the order of their versions. Newer ones leave only the times.
  for (const id of nodes.keys()) {
    for (const [index, childId] of list(fields(mapping[id]).children).entries()) {
      const child = nodes.get(string(childId));
      if (!child) continue;
      child.parent ||= id;
      child.rank = index;
    }
  }
  return nodes;
}
