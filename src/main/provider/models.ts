import { isDeepStrictEqual } from 'node:util';
import { PleatError, hasCode } from '../../shared/errors.ts';
import type { Model } from '../../shared/models.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Meta } from '../store/meta.ts';
import { CATALOGUE_IDS, DEFAULT_MODEL, describeModel, knownPrice } from './catalogue.ts';
import type { Provider } from './client.ts';
import { PRICE_JUMP_TOKENS } from './cost.ts';
import type { Credential } from './credential.ts';
import { type Listed, fetchList } from './model-list.ts';

const LIST_TIMEOUT_MS = 4000;
/** Every id that any account has listed. */
const SEEN = 'models-seen';

/** An account, as far as its models go. Null stands for none. */
type Owner = { identity: string; credential: Credential } | null;

interface Options {
  provider: Provider;
  meta: Meta;
  settings: { readonly current: Settings };
  /** OpenAI's own endpoint. */
  apiUrl: string;
  onChange(this: void): void;
}

const overflowKey = (owner: Owner, id: string): string => `overflow:${owner?.identity}:${id}`;
/** Sign in with ChatGPT refuses this one. */
const isRefused = (owner: Owner, id: string): boolean => owner?.credential.kind === 'chatgpt' && id === 'gpt-5.5';

/** The models of each account: what its server lists, filled in from the catalogue, under the user's overrides. */
export class Models {
  readonly #options: Options;
  readonly #asked = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();

  constructor(options: Options) {
    this.#options = options;
  }

  /** Asks the server once per launch, and waits for its answer only when there is no earlier one. */
  async discover(owner: NonNullable<Owner>): Promise<void> {
    const { identity } = owner;
    if (!this.#asked.has(identity)) {
      // The catalogue stands in. A server that is down may be up at the next try; a slow one is not waited for again.
      const asked = this.refresh(owner).catch((error: unknown) => {
        if (hasCode(error, 'network', 'signed-out')) this.#asked.delete(identity);
      });
      this.#asked.set(identity, asked);
    }
    if (!this.#listed(owner)) await this.#asked.get(identity);
  }

  /** Asks the server now, and fails if it gives no list. */
  async refresh(owner: NonNullable<Owner>): Promise<void> {
    const { provider, meta, onChange } = this.#options;
    const { identity, credential } = owner;
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
    const { models, isChanging } = await fetchList(provider, credential, signal).catch((error: unknown) => {
      if (error instanceof PleatError) throw error;
      throw new PleatError('invalid-result', `${new URL(credential.baseUrl).host} sent no list of models.`);
    });
    this.#closing.signal.throwIfAborted();
    if (isChanging) this.#asked.delete(identity);
    const before = this.#listed(owner);
    // A model that has been unloaded will most likely come back with the same window.
    if (isChanging) for (const model of models) model.window ??= before?.find(({ id }) => id === model.id)?.window;
    meta.set(`models:${identity}`, models);
    if (isDeepStrictEqual(before, this.#listed(owner))) return;
    meta.set(SEEN, [...new Set([...(meta.get<string[]>(SEEN) ?? []), ...models.map(({ id }) => id)])]);
    onChange();
  }

  list(owner: Owner): Model[] {
    const listed = this.#listed(owner);
    return this.#ids(owner, listed).map((id) => this.#describe(owner, id, listed));
  }

  /** Any id is accepted. */
  get(owner: Owner, id: string): Model {
    return this.#describe(owner, id, this.#listed(owner));
  }

  /** The first of these that is not another account's alone, or else the account's default. */
  choose(owner: Owner, ...wanted: (string | null | undefined)[]): Model {
    const listed = this.#listed(owner);
    // An id that no account lists was typed on purpose, and a server's list may be incomplete.
    const lacks = (id: string): boolean =>
      !!listed?.length &&
      !listed.some((model) => model.id === id) &&
      !!this.#options.meta.get<string[]>(SEEN)?.includes(id);
    const ids = this.#ids(owner, listed);
    const id =
      wanted.find((each) => each && !isRefused(owner, each) && !lacks(each)) ??
      (ids.includes(DEFAULT_MODEL) ? DEFAULT_MODEL : ids[0]);
    return this.#describe(owner, id ?? DEFAULT_MODEL, listed);
  }

  /** By the catalogue alone, so that a price typed in never has a local server load a second model. */
  cheapest(owner: Owner): Model | undefined {
    const output = (id: string): number => knownPrice(id)?.output ?? 0;
    const [id] = this.#ids(owner, this.#listed(owner))
      .filter(output)
      .sort((a, b) => output(a) - output(b));
    return id ? this.get(owner, id) : undefined;
  }

  /** The user's choice for this model; or theirs for all, as far as it is known to fit; or short of the jump in price. */
  workingWindow({ window, windowSource, isLocal }: Model): number {
    const { contextWindow } = this.#options.settings.current;
    if (windowSource === 'user') return window;
    if (contextWindow === undefined) return isLocal ? window : Math.min(window, PRICE_JUMP_TOKENS);
    return windowSource === 'server' || windowSource === 'catalogue' ? Math.min(contextWindow, window) : contextWindow;
  }

  /** For a model whose window nobody has told us, the size that overflowed is the best guess. */
  noteOverflow(owner: NonNullable<Owner>, model: Model, tokens: number): void {
    this.#options.meta.set(overflowKey(owner, model.id), tokens);
    this.#options.onChange();
  }

  forgetOverflow(owner: Owner, id: string): void {
    this.#options.meta.set(overflowKey(owner, id), null);
    this.#options.onChange();
  }

  close(): void {
    this.#closing.abort();
  }

  #listed(owner: Owner): Listed[] | undefined {
    return owner ? this.#options.meta.get(`models:${owner.identity}`) : undefined;
  }

  #ids(owner: Owner, listed: readonly Listed[] = []): string[] {
    const shown = listed.filter(({ isHidden }) => !isHidden).map(({ id }) => id);
    const ids = shown.length > 0 ? shown : CATALOGUE_IDS;
    const ordered = new Set([...CATALOGUE_IDS.filter((id) => ids.includes(id)), ...ids]);
    return [...ordered].filter((id) => !isRefused(owner, id));
  }

  #describe(owner: Owner, id: string, listed: readonly Listed[] = []): Model {
    const { meta, settings, apiUrl } = this.#options;
    const kind = owner?.credential.kind ?? 'api-key';
    const facts = listed.find((other) => other.id === id);
    const model = describeModel(id, kind, owner?.credential.baseUrl === apiUrl, facts);
    const { window, price } = settings.current.models?.[id] ?? {};
    const refused = model.windowSource === 'guess' && meta.get<number | null>(overflowKey(owner, id));
    const { input, cached = input, output } = { ...model.price, ...price };
    const isPriced = kind === 'api-key' && input !== undefined && cached !== undefined && output !== undefined;
    return {
      ...model,
      ...(refused && refused < model.window && { window: refused, windowSource: 'overflow' }),
      ...(window && { window, windowSource: 'user' }),
      price: isPriced ? { input, cached, output } : null,
    };
  }
}
