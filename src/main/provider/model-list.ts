import { z } from 'zod';
import { EFFORTS, type Effort } from '../../shared/models.ts';
import type { Provider } from './client.ts';
import type { Credential } from './credential.ts';

const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|audio|realtime|image|moderation|transcribe|sora|davinci|babbage/;

/** What a server says of one of its models. */
export interface Listed {
  id: string;
  isHidden?: boolean;
  window?: number;
  compHash?: string;
  efforts?: Effort[];
  hasVerbosity?: boolean;
}

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const size = maybe(z.int().positive());

const planList = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      visibility: maybe(z.string()),
      context_window: size,
      comp_hash: maybe(z.string()),
      supported_reasoning_levels: maybe(z.array(z.object({ effort: z.string() }))),
      support_verbosity: maybe(z.boolean()),
    }),
  ),
});

const apiList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: maybe(z.string()),
      meta: maybe(z.object({ n_ctx: size })),
      max_model_len: size,
      context_length: size,
    }),
  ),
});

/** These servers, known by the owner that they name, give a loaded model's window only in a list of their own. */
const LOADED_LISTS = [
  {
    // Ollama
    owner: 'library',
    path: '../api/ps',
    schema: z
      .object({ models: z.array(z.object({ name: z.string(), context_length: size })) })
      .transform(({ models }) => new Map(models.map((model) => [model.name, model.context_length]))),
  },
  {
    // LM Studio
    owner: 'organization_owner',
    path: '../api/v0/models',
    schema: z
      .object({ data: z.array(z.object({ id: z.string(), loaded_context_length: size })) })
      .transform(({ data }) => new Map(data.map((model) => [model.id, model.loaded_context_length]))),
  },
];

/** `isChanging` is set for a server that loads models as they are used. */
export async function fetchList(
  provider: Provider,
  credential: Credential,
  signal: AbortSignal,
): Promise<{ models: Listed[]; isChanging: boolean }> {
  const list = z.union([apiList, planList]).parse(await provider.listModels(credential, signal));
  if ('models' in list) {
    const models = list.models.map(({ supported_reasoning_levels: levels, ...model }) => ({
      id: model.slug,
      isHidden: model.visibility === 'hide',
      window: model.context_window,
      compHash: model.comp_hash,
      efforts: levels && EFFORTS.filter((effort) => levels.some((level) => level.effort === effort)),
      hasVerbosity: model.support_verbosity,
    }));
    return { models, isChanging: false };
  }
  const own = LOADED_LISTS.find(({ owner }) => list.data.some((model) => model.owned_by === owner));
  const loaded =
    own &&
    (await provider.listModels(credential, signal, new URL(own.path, `${credential.baseUrl}/`).href).then(
      (body) => own.schema.safeParse(body).data,
      () => undefined,
    ));
  const models = list.data.map((model) => ({
    id: model.id,
    isHidden: NOT_FOR_CHAT.test(model.id),
    window: loaded?.get(model.id) ?? model.meta?.n_ctx ?? model.max_model_len ?? model.context_length,
  }));
  return { models, isChanging: loaded !== undefined };
}
