import type { AccountKind } from '../../shared/accounts.ts';
import { EFFORTS, type Model, type Price, SERVICE_TIERS, type ServiceTier, VERBOSITIES } from '../../shared/models.ts';
import type { Listed } from './model-list.ts';

export const DEFAULT_MODEL = 'gpt-6.2-sol';

const UNKNOWN_WINDOW = 128_000;
const API_WINDOW = 922_000;
const PLAN_WINDOW = 272_000;

interface Facts {
  price: Price;
  /** Where it is not confirmed to be larger, it is the plan's. */
  apiWindow?: number;
  planWindow?: number;
  compHash?: string;
  priorityRate?: number;
}

const price = (input: number, cached: number, output: number): Price => ({ input, cached, output });

const CATALOGUE = new Map<string, Facts>([
  ['gpt-6.3-astra', { price: price(8, 0.4, 40) }],
  ['gpt-6.2-astra', { price: price(8, 0.4, 40) }],
  ['gpt-6-astra', { price: price(10, 1, 50), apiWindow: API_WINDOW }],
  ['gpt-6.2-sol', { price: price(2, 0.1, 10), planWindow: 500_000 }],
  ['gpt-6.1-sol', { price: price(2, 0.1, 10), apiWindow: API_WINDOW, planWindow: 500_000 }],
  ['gpt-6.1-terra', { price: price(1, 0.05, 5), planWindow: 500_000 }],
  ['gpt-6-sol', { price: price(2, 0.2, 10), apiWindow: API_WINDOW }],
  ['gpt-6-luna', { price: price(0.1, 0.01, 0.5), apiWindow: API_WINDOW }],
  ['gpt-5.6-sol', { price: price(4, 0.4, 20), apiWindow: API_WINDOW }],
  ['gpt-5.6-terra', { price: price(2, 0.2, 12), apiWindow: API_WINDOW }],
  ['gpt-5.6-luna', { price: price(0.2, 0.02, 1.2), apiWindow: API_WINDOW }],
  ['gpt-5.5', { price: price(5, 0.5, 30), compHash: '2911', priorityRate: 2.5 }],
]);

export const CATALOGUE_IDS: readonly string[] = [...CATALOGUE.keys()];

const TIERS: Record<AccountKind, readonly ServiceTier[]> = {
  'api-key': SERVICE_TIERS,
  codex: ['default', 'priority'],
  chatgpt: [],
};

export function knownPrice(id: string): Price | undefined {
  return CATALOGUE.get(id)?.price;
}

export function priorityRate(id: string): number {
  return CATALOGUE.get(id)?.priorityRate ?? 2;
}

/** From GPT-5.6 on, putting a prompt into the cache costs more than sending it. */
export function chargesCacheWrites({ id, isLocal }: Model): boolean {
  return !isLocal && generationOf(id) >= 5.6;
}

/** 6.2 for gpt-6.2-sol. A name of a shape that we have not met is taken for a new model's. */
function generationOf(id: string): number {
  if (/^(ft:)?o\d/.test(id)) return 4;
  return Number(/gpt-(\d+(\.\d+)?)/.exec(id)?.[1] ?? Infinity);
}

/** What the server says comes first, then the catalogue, then what holds for OpenAI's models of its generation. */
export function describeModel(id: string, kind: AccountKind, isOpenAiEndpoint: boolean, listed?: Listed): Model {
  const facts = CATALOGUE.get(id);
  const isLocal = !facts && kind === 'api-key' && !(isOpenAiEndpoint && (listed || id.startsWith('gpt-')));
  const generation = isLocal ? 0 : generationOf(id);
  const isModern = generation >= 5 && !id.includes('-chat');
  const canReason = isModern || (!isLocal && /^o\d/.test(id));
  const known = facts && ((kind === 'api-key' ? facts.apiWindow : undefined) ?? facts.planWindow ?? PLAN_WINDOW);
  return {
    id,
    name: isModern ? id.replace(/^gpt(-[\d.]+)(?:-([a-z])([a-z]+))?$/, titleCase) : id,
    window: listed?.window ?? known ?? (isModern ? PLAN_WINDOW : UNKNOWN_WINDOW),
    windowSource: listed?.window ? 'server' : known ? 'catalogue' : 'guess',
    price: facts?.price ?? null,
    compHash: listed?.compHash ?? (facts ? (facts.compHash ?? '3000') : null),
    isLocal,
    efforts: listed?.efforts ?? (canReason ? (generation >= 5.5 ? EFFORTS : ['low', 'medium', 'high']) : []),
    verbosities: (listed?.hasVerbosity ?? isModern) ? VERBOSITIES : [],
    serviceTiers: isModern ? TIERS[kind] : [],
  };
}

function titleCase(_id: string, version: string, initial = '', rest = ''): string {
  return `GPT${version} ${initial.toUpperCase()}${rest}`.trim();
}
