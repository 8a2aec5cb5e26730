import { z } from 'zod';
import type { AccountKind } from '../../shared/accounts.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Model } from '../../shared/models.ts';
import type { Meta } from '../store/meta.ts';
import { CATALOGUE_IDS, DEFAULT_MODEL, PRICE_JUMP_TOKENS, describeModel, knownWindow } from './catalogue.ts';
import type { Provider } from './client.ts';
import type { Credential } from './credential.ts';

const LIST_TIMEOUT_MS = 4000;
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|audio|realtime|image|moderation|transcribe|sora|davinci|babbage/;

const size = z.int().positive().nullish().catch(null);
/** The API and local servers answer with `data`; ChatGPT plans with `models`. */
const listSchema = z.union([
  z.object({
    data: z.array(z.object({ id: z.string(), meta: z.object({ n_ctx: size }).nullish(), max_model_len: size })),
  }),
  z.object({
    models: z.array(
      z.object({
        slug: z.string(),
        visibility: z.string().nullish(),
        context_window: size,
        comp_hash: z.string().nullish(),
      }),
    ),
  }),
]);

interface Listed {
  id: string;
  window?: number | null;
  compHash?: string | null;
}

/** An account, as far as its models go. Null stands for none. */
type Owner = { identity: string; credential: Credential } | null;

function parseList(body: unknown): Listed[] {
  const list = listSchema.parse(body);
  if ('data' in list) {
    return list.data
      .filter(({ id }) => !NOT_FOR_CHAT.test(id))
      .map((model) => ({ id: model.id, window: model.meta?.n_ctx ?? model.max_model_len }));
  }
  return list.models
    .filter((model) => model.visibility !== 'hide')
    .map((model) => ({ id: model.slug, window: model.context_window, compHash: model.comp_hash }));
}

const kindOf = (owner: Owner): AccountKind => owner?.credential.kind ?? 'api-key';

/** The models of each account: what its server lists, filled in from the catalogue. */
export class Models {
  readonly #provider: Provider;
  readonly #meta: Meta;
  readonly #asked = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();

  constructor(provider: Provider, meta: Meta) {
    this.#provider = provider;
    this.#meta = meta;
  }

  /** Asks the server once per launch, and waits for its answer only when there is no earlier one. */
  async discover(owner: NonNullable<Owner>): Promise<void> {
    const { identity, credential } = owner;
    if (!this.#asked.has(identity)) {
      const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
      const asked = this.#provider
        .listModels(credential, signal)
        .then((body) => this.#meta.set(`models:${identity}`, parseList(body)))
        // The catalogue stands in. A server that is down may be up at the next try; a slow one is not waited for again.
        .catch((error: unknown) => {
          if (hasCode(error, 'network', 'signed-out') && !signal.aborted) this.#asked.delete(identity);
        });
      this.#asked.set(identity, asked);
    }
    if (!this.#listed(owner)) await this.#asked.get(identity);
  }

  list(owner: Owner): Model[] {
    const listed = this.#listed(owner) ?? [];
    const ids = new Set(listed.length > 0 ? listed.map(({ id }) => id) : CATALOGUE_IDS);
    // Sign in with ChatGPT refuses this one.
    if (kindOf(owner) === 'chatgpt') ids.delete('gpt-5.5');
    const ordered = new Set([...CATALOGUE_IDS.filter((id) => ids.has(id)), ...ids]);
    return [...ordered].map((id) => describe(id, kindOf(owner), listed));
  }

  /** Any id is accepted. Without one, the account's default. */
  get(owner: Owner, id: string | null | undefined): Model {
    if (id) return describe(id, kindOf(owner), this.#listed(owner));
    const models = this.list(owner);
    return models.find((model) => model.id === DEFAULT_MODEL) ?? models[0] ?? this.get(owner, DEFAULT_MODEL);
  }

  cheapest(owner: Owner): Model | undefined {
    const priced = this.list(owner).filter((model) => model.price);
    return priced.sort((a, b) => (a.price?.output ?? 0) - (b.price?.output ?? 0))[0];
  }

  /** The user's choice as far as the model is known to allow it; by default, short of the jump in price. */
  workingWindow(owner: Owner, model: Model, chosen: number | undefined): number {
    const known =
      this.#listed(owner)?.find(({ id }) => id === model.id)?.window ?? knownWindow(model.id, kindOf(owner));
    if (chosen !== undefined) return Math.min(chosen, known ?? Infinity);
    const refused = known ? undefined : this.#meta.get<number>(`overflow:${owner?.identity}:${model.id}`);
    return Math.min(model.window, model.price ? PRICE_JUMP_TOKENS : Infinity, refused ?? Infinity);
  }

  /** For a model whose window nobody has told us, the size that overflowed is the best guess. */
  noteOverflow({ identity }: NonNullable<Owner>, model: Model, tokens: number): void {
    this.#meta.set(`overflow:${identity}:${model.id}`, tokens);
  }

  close(): void {
    this.#closing.abort();
  }

  #listed(owner: Owner): Listed[] | undefined {
    return owner ? this.#meta.get(`models:${owner.identity}`) : undefined;
  }
}

function describe(id: string, kind: AccountKind, listed: readonly Listed[] = []): Model {
  const model = describeModel(id, kind);
  const facts = listed.find((other) => other.id === id);
  return { ...model, window: facts?.window ?? model.window, compHash: facts?.compHash ?? model.compHash };
}
