import type { Credential, Options } from './types.ts';

const MODELS = [
  'gpt-6.3-astra',
  'gpt-6.2-astra',
  'gpt-6-astra',
  'gpt-6.2-sol',
  'gpt-6.1-sol',
  'gpt-6.1-terra',
  'gpt-6-sol',
  'gpt-6-luna',
  'gpt-5.6-sol',
  'gpt-5.6-terra',
  'gpt-5.6-luna',
  'gpt-5.5',
];

/** Pleat reads none of these, but the Codex CLI needs them to use the list. */
const CODEX_CLI_FIELDS = {
  base_instructions: 'You are a simulated assistant.',
  default_reasoning_level: 'medium',
  supported_reasoning_levels: ['low', 'medium', 'high'].map((effort) => ({ effort, description: effort })),
  supported_in_api: true,
  priority: 1,
  shell_type: 'shell_command',
  support_verbosity: true,
  default_verbosity: 'low',
  supports_parallel_tool_calls: true,
  truncation_policy: { mode: 'tokens', limit: 10_000 },
  experimental_supported_tools: [],
};

export function windowOf(model: string, options: Options): number {
  return options.windows?.[model] ?? options.contextWindow ?? 272_000;
}

/** `GET /models`, whose shape depends on the credential. */
export function listModels(credential: Credential, options: Options): object {
  const ids = [...new Set([...MODELS, ...Object.keys(options.windows ?? {})])];
  if (credential === 'api-key') {
    return {
      object: 'list',
      data: ids.map((id) => ({ id, object: 'model', created: 1_780_000_000, owned_by: 'system' })),
    };
  }
  const models = ids.map((slug) => ({
    slug,
    display_name: slug,
    visibility: 'list',
    context_window: windowOf(slug, options),
  }));
  if (credential === 'chatgpt') return { models: models.filter(({ slug }) => slug !== 'gpt-5.5') };
  return {
    models: models.map((model) => ({
      ...model,
      ...CODEX_CLI_FIELDS,
      max_context_window: model.context_window,
      auto_compact_token_limit: null,
      effective_context_window_percent: 95,
      comp_hash: model.slug === 'gpt-5.5' ? '2911' : '3000',
    })),
  };
}
