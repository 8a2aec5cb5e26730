import type { AccountKind } from '../../shared/accounts.ts';
import type { Effort, Model } from '../../shared/models.ts';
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
}

export interface Request {
  body: Record<string, unknown>;
  headers: Record<string, string>;
}

export type Purpose = 'turn' | 'v1' | 'v2';

export interface RequestInput {
  kind: AccountKind;
  options: RequestOptions;
  input: readonly Item[];
  purpose: Purpose;
  windowNumber: number;
}

/** The one builder. A compaction is the normal request with the few changes that its purpose needs. */
export function buildRequest(request: RequestInput): Request {
  const { kind, options, input, purpose } = request;
  const { model, effort, verbosity } = options;
  const canReason = model.efforts.length > 0;
  const common = {
    model: model.id,
    instructions: options.instructions,
    tools: options.tools.length > 0 ? options.tools.map(toFunction) : undefined,
    reasoning: canReason ? { effort: effort ?? undefined, summary: 'auto' } : undefined,
    service_tier: options.serviceTier,
    prompt_cache_key: options.conversation,
  };
  const headers = buildHeaders(request);
  if (purpose === 'v1') return { headers, body: { ...common, input } };
  const body = {
    ...common,
    text: verbosity && { verbosity },
    include: canReason ? ['reasoning.encrypted_content'] : undefined,
    temperature: purpose === 'turn' && kind === 'api-key' ? options.temperature : undefined,
    store: false,
    stream: true,
    input: purpose === 'v2' ? [...input, { type: 'compaction_trigger' }] : input,
  };
  return { headers, body };
}

function toFunction({ name, description, parameters }: ToolSpec): object {
  return { type: 'function', name, description, parameters, strict: false };
}

function buildHeaders({
  kind,
  options: { conversation },
  purpose,
  windowNumber,
}: RequestInput): Record<string, string> {
  const beta = { 'x-codex-beta-features': 'remote_compaction_v2' };
  if (kind === 'api-key') return purpose === 'v2' ? beta : {};
  if (kind === 'chatgpt') return { 'session-id': conversation };
  return {
    ...beta,
    'session-id': conversation,
    'thread-id': conversation,
    'x-codex-window-id': `${conversation}:${windowNumber}`,
  };
}
