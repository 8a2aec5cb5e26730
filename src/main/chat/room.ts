import { refuseFile } from '../../shared/attachments.ts';
import type { ConversationOptions } from '../../shared/conversations.ts';
import { formatTokens } from '../../shared/format.ts';
import { MAX_FILES_PER_MESSAGE, MAX_FILES_SHARE } from '../../shared/limits.ts';
import type { Services } from '../services.ts';
import { findAccess, resolveWith } from './resolve.ts';

/** Refuses the first of a message's files that the model could not take, however much else were compacted. */
export function requireRoom(
  services: Services,
  chosen: Partial<ConversationOptions> & { id: string },
  files: { name: string; tokens: number }[],
): void {
  if (files.length === 0) return;
  const { window, options } = resolveWith(services, chosen, findAccess(services, chosen.account));
  const room = Math.floor(window * MAX_FILES_SHARE);
  let taken = 0;
  for (const [index, { name, tokens }] of files.entries()) {
    if (index === MAX_FILES_PER_MESSAGE) throw refuseFile(name, `A message holds up to ${index} files.`);
    if (taken + tokens > room) {
      const left = `${formatTokens(room - taken)}${taken > 0 ? ' beside the other files' : ''}`;
      const sizes = `It is about ${formatTokens(tokens)} tokens, and ${options.model.id} has room for ${left}.`;
      throw refuseFile(name, `${sizes} Attach a part of it, or choose a model with a larger window.`);
    }
    taken += tokens;
  }
}
