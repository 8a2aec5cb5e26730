import type { AccountKind } from '../../shared/accounts.ts';
import type { StrategyName } from '../../shared/compaction.ts';
import { PleatError, hasCode } from '../../shared/errors.ts';
import type { Access } from '../accounts/accounts.ts';
import type { Services } from '../services.ts';
import { noteToolsRefused } from '../tools/refusal.ts';
import type { EffectiveRequest } from './effective-request.ts';
import type { Order } from './order.ts';

const NATIVE = { 'api-key': 'v1', codex: 'v2', chatgpt: 'in-stream' } as const satisfies Record<AccountKind, string>;

/** Who is asked to compact, and how. */
export interface Route {
  strategy: StrategyName;
  /** The conversation's own, but for the model and, with `useChatGPT` off, the account. */
  via: EffectiveRequest;
}

export function isNative(strategy: StrategyName): boolean {
  return Object.values<string>(NATIVE).includes(strategy);
}

export function needsModel(strategy: StrategyName): boolean {
  return strategy !== 'fresh' && strategy !== 'skip';
}

const refusalKey = ({ identity }: Access, strategy: StrategyName): string => `refused:${identity}:${strategy}`;

function chosenStrategy({ strategy, focus, phase, effective }: Order): StrategyName | 'auto' {
  // Only a summary can be told what to keep, and a turn under way cannot go on from nothing.
  const chosen = strategy ?? (focus ? 'summary' : (effective.compaction.strategy ?? 'auto'));
  return phase === 'mid_turn' && chosen === 'fresh' ? 'summary' : chosen;
}

function autoStrategy({ store }: Services, access: Access): StrategyName {
  const native = NATIVE[access.credential.kind];
  return store.meta.get(refusalKey(access, native)) ? 'summary' : native;
}

export function chooseRoute(services: Services, order: Order): Route {
  const { accounts, models } = services;
  const { effective } = order;
  const { compaction, options } = effective;
  const chosen = chosenStrategy(order);
  if (chosen !== 'auto' && !needsModel(chosen)) return { strategy: chosen, via: effective };

  const needsKey = effective.access.credential.kind !== 'api-key' && compaction.useChatGPT === false;
  const access = needsKey ? accounts.apiKeyAccess() : effective.access;
  if (!access) {
    throw new PleatError(
      'no-api-key',
      'Compacting with ChatGPT is turned off (compaction.useChatGPT) and there is no API key. Add a key in Settings, or turn it on.',
    );
  }
  const model = models.choose(access, compaction.model, order.previousModel, options.model.id);
  const isOwnModel = model.id === options.model.id;
  const window = isOwnModel ? effective.window : models.workingWindow(model);
  return {
    strategy: chosen === 'auto' || (needsKey && isNative(chosen)) ? autoStrategy(services, access) : chosen,
    via: { ...effective, access, window, options: { ...options, model } },
  };
}

/** The order to try in place of one that failed, with the words for it, if there is one. */
export function fallBack(
  { store, clock }: Services,
  order: Order,
  { strategy, via }: Route,
  error: unknown,
): { order: Order; note: string } | undefined {
  const { model } = order.effective.options;
  if (hasCode(error, 'no-tools') && via.options.tools.length > 0) {
    noteToolsRefused({ store, clock }, via.access.identity, via.options.model.id);
    const effective = { ...order.effective, guidance: '', options: { ...order.effective.options, tools: [] } };
    return {
      order: { ...order, effective },
      note: `${via.options.model.name} takes no tools, so it cannot look back.`,
    };
  }
  const isModelsFault = hasCode(
    error,
    ...([
      'invalid-request',
      'unsupported',
      'overflow',
      'plan-limit',
      'overloaded',
      'server',
      'rate-limit',
      'cut-stream',
    ] as const),
  );
  if (isModelsFault && order.previousModel === via.options.model.id && !via.compaction.model) {
    const note = `${via.options.model.name} could not compact, so ${model.name} took over.`;
    return { order: { ...order, previousModel: undefined }, note };
  }
  if (hasCode(error, 'unsupported') && isNative(strategy) && chosenStrategy(order) === 'auto') {
    store.meta.set(refusalKey(via.access, strategy), true);
    return { order, note: 'This account has no native compaction, so Summary took over.' };
  }
  return undefined;
}

/** Choosing a refused route by name, and succeeding, is how the user clears a refusal. */
export function forgetRefusal({ store }: Services, { strategy, via }: Route): void {
  if (store.meta.get(refusalKey(via.access, strategy))) store.meta.set(refusalKey(via.access, strategy), false);
}
