import type { ConversationOptions } from '../../shared/conversations.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Access } from '../accounts/accounts.ts';
import type { EffectiveRequest } from '../compaction/effective-request.ts';
import type { View } from '../compaction/undo.ts';
import type { Services } from '../services.ts';
import { refusesTools } from '../tools/refusal.ts';

const DEFAULT_INSTRUCTIONS = 'You are a helpful assistant. Format your answers in Markdown where that helps.';

/** Null when the account is gone: its conversations can still be read and measured. */
export function findAccess({ accounts }: Services, account: string | null | undefined): Access | null {
  try {
    return accounts.access(account ?? null);
  } catch (error) {
    if (hasCode(error, 'no-account')) return null;
    throw error;
  }
}

export function viewOf(services: Services, conversation: string): View {
  const { account } = services.store.conversations.get(conversation);
  return { conversation, identity: findAccess(services, account)?.identity ?? null };
}

/** A conversation's own choices, then the settings, then the defaults. */
export function resolveWith<A extends Access | null>(
  { settings, models, tools, mcp, store, clock }: Services,
  chosen: Partial<ConversationOptions> & { id: string },
  access: A,
): EffectiveRequest<A> {
  const { model: defaultModel, instructions, compaction = {}, ...rest } = settings.current;
  const model = models.choose(access, chosen.model, defaultModel);
  const to = { conversation: chosen.id, identity: access?.identity ?? null };
  const offers = (refusesTools({ store, clock }, to.identity, model.id) ? [] : [...tools, ...mcp.tools()])
    .map((tool) => ({ tool, guidance: tool.offer ? tool.offer(to) : '' }))
    .filter(({ guidance }) => guidance !== null);
  return {
    conversation: chosen.id,
    access,
    guidance: offers
      .map(({ guidance }) => guidance)
      .join(' ')
      .trim(),
    window: models.workingWindow(model),
    compaction,
    options: {
      conversation: chosen.id,
      model,
      instructions:
        [instructions, store.projects.find(chosen.project)?.instructions, chosen.instructions]
          .filter((text) => text?.trim())
          .join('\n\n') || DEFAULT_INSTRUCTIONS,
      effort: chosen.effort ?? rest.effort ?? null,
      tools: offers.map(({ tool }) => tool),
      searchesWeb: chosen.searchesWeb,
      verbosity: chosen.verbosity ?? rest.verbosity,
      serviceTier: chosen.serviceTier ?? rest.serviceTier,
      temperature: rest.temperature,
    },
  };
}

/** For a request that is about to be made. From here on the conversation stays with its account. */
export function resolve(services: Services, id: string): EffectiveRequest {
  const conversation = services.store.conversations.get(id);
  const access = services.accounts.access(conversation.account);
  if (!conversation.account) services.store.conversations.update(id, { account: access.account.id });
  return resolveWith(services, conversation, access);
}
