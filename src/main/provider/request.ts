import type {
  ResponseCompactParams,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  Tool,
} from 'openai/resources/responses/responses';
import type { AccountKind } from '../../shared/accounts.ts';
import type { Reason, Trigger, TurnPhase } from '../../shared/compaction.ts';
import type { Effort, Model, ServiceTier } from '../../shared/models.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Item } from '../history/items.ts';

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface RequestOptions extends Pick<Settings, 'verbosity' | 'serviceTier' | 'temperature'> {
  /** Also the key of the prompt cache. */
  conversation: string;
  model: Model;
  instructions: string;
  effort: Effort | null;
  tools: readonly ToolSpec[];
  searchesWeb?: boolean;
}

export interface Request {
  body: (ResponseCreateParamsStreaming | ResponseCompactParams) & { input: ResponseInputItem[] };
  headers: Record<string, string>;
  /** The window of a local model, which input and output share. */
  sharedWindow?: number;
}

export type Purpose = 'turn' | 'v1' | 'v2' | 'in-stream' | 'summary';

/** The lowest that the API allows. A shorter input is not compacted. */
export const IN_STREAM_THRESHOLD = 1000;

/** Each way of compacting, by the name that Codex and its backend know. */
export const IMPLEMENTATIONS: Record<Exclude<Purpose, 'turn'>, string> = {
  v1: 'responses_compact',
  v2: 'responses_compaction_v2',
  'in-stream': 'responses_context_management',
  summary: 'responses',
};

export interface RequestInput {
  kind: AccountKind;
  options: RequestOptions;
  input: readonly Item[];
  purpose: Purpose;
  windowNumber: number;
  /** Why it compacts. */
  cause?: { trigger: Trigger; reason: Reason; phase: TurnPhase };
}

/** The tier asked for, if the model takes it on this account. */
export function serviceTierOf({
  model,
  serviceTier,
}: Pick<RequestOptions, 'model' | 'serviceTier'>): ServiceTier | undefined {
  return model.serviceTiers.find((tier) => tier === serviceTier);
}

/** The one builder. A compaction is the normal request with the few changes that its purpose needs. */
export function buildRequest(request: RequestInput): Request {
  const { kind, options, purpose } = request;
  const input = toInput(request.input);
  const { model, effort } = options;
  const { isLocal } = model;
  const verbosity = model.verbosities.find((level) => level === options.verbosity);
  const tier = serviceTierOf(options);
  const canReason = model.efforts.length > 0;
  const common = {
    model: model.id,
    instructions: options.instructions,
    tools: buildTools(request),
    reasoning: canReason ? { effort: model.efforts.find((level) => level === effort), summary: 'auto' } : undefined,
    // An API project may have another tier as its own default. A plan has none.
    service_tier: tier === 'default' && kind !== 'api-key' ? undefined : tier,
    prompt_cache_key: options.conversation,
  } satisfies ResponseCompactParams;
  const headers = buildHeaders(request);
  if (purpose === 'v1') return { headers, body: { ...common, input } };
  // Many local models' templates allow no instruction but the first.
  const items = isLocal
    ? input.map((item) =>
        item.type === 'message' && item.role === 'developer' ? { ...item, role: 'user' as const } : item,
      )
    : input;
  const body: ResponseCreateParamsStreaming & Request['body'] = {
    ...common,
    // The tools stay, since the prompt cache needs them.
    tool_choice:
      (purpose === 'summary' || (purpose === 'in-stream' && options.searchesWeb)) && common.tools ? 'none' : undefined,
    context_management:
      purpose === 'in-stream' ? [{ type: 'compaction', compact_threshold: IN_STREAM_THRESHOLD }] : undefined,
    text: verbosity && { verbosity },
    include: canReason ? ['reasoning.encrypted_content'] : undefined,
    temperature: purpose === 'turn' && kind === 'api-key' ? options.temperature : undefined,
    store: false,
    stream: true,
    input: purpose === 'v2' ? [...items, { type: 'compaction_trigger' }] : items,
  };
  return { headers, body, sharedWindow: isLocal ? model.window : undefined };
}

/**
 * The SDK types the items that a model wrote as the server sent them, with an id and a status. Pleat sends them back
 * without, as Codex does, and has by now replaced its own attachments and foreign items.
 */
function toInput(items: readonly Item[]): ResponseInputItem[] {
  return items as ResponseInputItem[];
}

function buildTools({ kind, options }: RequestInput): Tool[] | undefined {
  const tools = options.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    name,
    description,
    parameters,
    strict: false,
  }));
  const hosted: Tool[] = options.searchesWeb && !options.model.isLocal ? [{ type: 'web_search' }] : [];
  if (tools.length === 0) return hosted.length > 0 ? hosted : undefined;
  // Sign in with ChatGPT takes functions only inside a namespace.
  return kind === 'chatgpt'
    ? [{ type: 'namespace', name: 'pleat', description: 'The tools of this chat client.', tools }, ...hosted]
    : [...tools, ...hosted];
}

function buildHeaders({ kind, options, purpose, windowNumber, cause }: RequestInput): Record<string, string> {
  const { conversation } = options;
  const beta = { 'x-codex-beta-features': 'remote_compaction_v2' };
  if (kind === 'api-key') return purpose === 'v2' ? beta : {};
  if (kind === 'chatgpt') return { 'session-id': conversation };
  const compaction = cause &&
    purpose !== 'turn' && {
      trigger: cause.trigger === 'manual' ? 'manual' : 'auto',
      reason: cause.reason,
      implementation: IMPLEMENTATIONS[purpose],
      phase: cause.phase,
      strategy: 'memento',
    };
  return {
    ...beta,
    'session-id': conversation,
    'thread-id': conversation,
    'x-codex-window-id': `${conversation}:${windowNumber}`,
    'x-codex-turn-metadata': JSON.stringify(
      compaction ? { request_kind: 'compaction', compaction } : { request_kind: 'turn' },
    ),
  };
}
