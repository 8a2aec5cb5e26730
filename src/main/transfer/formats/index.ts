import type { Files, ImportedConversation } from '../imported.ts';
import { isChatGPT, readChatGPT } from './chatgpt.ts';
import { isClaude, readClaude } from './claude.ts';
import { isFields } from './fields.ts';
import { isPleatConversation, readPleatConversation } from './pleat.ts';

export { isRolloutRecord, readRollout } from './codex.ts';

/** Undefined when the value is in no known format. Throws, naming the cause, when it is in one but broken. */
export async function readJsonConversation(value: unknown, files: Files): Promise<ImportedConversation | undefined> {
  if (!isFields(value)) return undefined;
  if (isPleatConversation(value)) return readPleatConversation(value, files);
  if (isChatGPT(value)) return readChatGPT(value, files);
  if (isClaude(value)) return readClaude(value, files);
  return undefined;
}
