import { inputOf, toolsOf } from './items.ts';
import { Malformed, Refusal } from './refusal.ts';
import type { Request } from './types.ts';

export const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const V1_PARAMETERS = words(`model input instructions previous_response_id tools reasoning image prompt_cache_key
  prompt_cache_options prompt_cache_retention service_tier safety_identifier`);
/** The Codex CLI sends these to V1 although the SDK does not list them. Only it may. */
const V1_CODEX_CLI_PARAMETERS = words('parallel_tool_calls text');
const PARAMETERS = V1_PARAMETERS.union(
  words(`access_programs background background_options client_metadata context_management conversation include
    max_output_tokens max_tool_calls metadata moderation parallel_tool_calls prompt storage_routing store stream
    stream_options temperature text tool_choice top_logprobs top_p truncation user`),
);
const REFUSED_PARAMETERS = {
  'api-key': new Set<string>(),
  codex: words('max_output_tokens previous_response_id temperature top_p'),
  chatgpt: words(`background conversation max_output_tokens max_tool_calls metadata moderation multi_agent prompt
    prompt_cache_retention safety_identifier temperature top_logprobs top_p truncation user previous_response_id`),
};
const HOSTED_TOOLS = words('image_generation file_search code_interpreter mcp');
const TOOLS = HOSTED_TOOLS.union(
  words('function custom namespace web_search tool_search local_shell shell apply_patch'),
);
const UNSUPPORTED = 'subscription_sharing_unsupported_capability';
const LARGEST_PLAIN_BODY = 1024 * 1024;

/** What a credential cannot do, however well the request is formed. */
export function checkRoute({ kind, credential, headers, bytes, body, path }: Request): void {
  const needsKey = kind === 'v1' || path.endsWith('/input_tokens');
  if (credential === 'codex' && needsKey) throw new Refusal(404, 'Not Found');
  if (credential !== 'chatgpt') return;
  if (needsKey) throw new Refusal(401, 'This token may not use this route.', 'hardened_oauth_rule_missing');
  if (kind === 'v2') throw new Refusal(400, 'compaction_trigger is not supported.', UNSUPPORTED);
  if (body.model === 'gpt-5.5') throw new Refusal(400, 'This model is not supported.', UNSUPPORTED);
  if (bytes > LARGEST_PLAIN_BODY && headers['content-encoding'] !== 'zstd')
    throw new Refusal(413, 'The request body is too large.');
}

export function checkParameters(request: Request): void {
  const { kind, credential, body } = request;
  checkNames(request);
  if (typeof body.model !== 'string' || !body.model) throw new Malformed("Missing required parameter: 'model'.");
  if (body.previous_response_id) throw new Malformed('Previous response not found: nothing is stored.');
  if (kind !== 'v1' && request.path.endsWith('/responses') && body.store !== false)
    throw new Malformed('Store must be set to false');
  for (const { type, compact_threshold: threshold } of body.context_management ?? []) {
    if (type !== 'compaction' || !(threshold >= 1000)) throw new Malformed('compact_threshold must be at least 1000.');
  }
  for (const tool of toolsOf(body)) {
    if (!TOOLS.has(tool.type)) throw new Malformed(`Unknown tool type: '${tool.type}'.`);
    if (['function', 'namespace'].includes(tool.type) && !/^[\w-]{1,64}$/.test(tool.name ?? ''))
      throw new Malformed(`Invalid tool name: '${tool.name}'.`);
  }
  if (credential === 'api-key') return;
  if (body.stream !== true) throw new Malformed('Stream must be set to true');
  if (!Array.isArray(body.input)) throw new Malformed('Input must be a list');
  if (inputOf(body).some((item) => item.role === 'system')) throw new Malformed('System messages are not allowed');
  if (credential === 'codex') checkCodexHeaders(request);
  else checkChatGptTools(request);
}

function checkNames({ kind, credential, headers, body }: Request): void {
  const fromCodexCli = String(headers.originator).startsWith('codex');
  const v1Parameters = fromCodexCli ? V1_PARAMETERS.union(V1_CODEX_CLI_PARAMETERS) : V1_PARAMETERS;
  const known = kind === 'v1' ? v1Parameters : PARAMETERS;
  for (const name of Object.keys(body)) {
    if (REFUSED_PARAMETERS[credential].has(name))
      throw new Malformed(`Unsupported parameter: ${name}`, credential === 'chatgpt' ? UNSUPPORTED : undefined);
    if (!known.has(name))
      throw new Malformed(`Unknown parameter: '${name}'.`, credential === 'codex' ? undefined : 'unknown_parameter');
  }
}

function checkCodexHeaders({ kind, headers, organization }: Request): void {
  const account = headers['chatgpt-account-id'];
  if ((kind === 'v2' || account) && account !== organization)
    throw new Malformed("The chatgpt-account-id header must name the token's account.");
  if (
    kind === 'v2' &&
    !String(headers['x-codex-beta-features'])
      .split(/\s*,\s*/)
      .includes('remote_compaction_v2')
  ) {
    throw new Malformed('compaction_trigger needs the header x-codex-beta-features: remote_compaction_v2.');
  }
}

function checkChatGptTools({ body }: Request): void {
  if (body.tools?.some((tool) => tool.type === 'function'))
    throw new Malformed('Function tools must be in a namespace or in additional_tools.', UNSUPPORTED);
  const hosted = toolsOf(body).find((tool) => HOSTED_TOOLS.has(tool.type));
  if (hosted) throw new Malformed(`Unsupported tool: ${hosted.type}`, UNSUPPORTED);
}
